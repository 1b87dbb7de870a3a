package dev.baton.router.relay;

import dev.baton.protocol.Role;
import dev.baton.router.error.ApiException;
import dev.baton.router.pool.ForeignPool;
import dev.baton.router.splice.Members;
import dev.baton.routing.PoolKind;
import dev.baton.routing.cluster.Member;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.StringNode;

/**
 * Names each response after the worker that makes it. Only that worker may have stored it, and any
 * router can then tell which it is, with no table.
 */
public final class ResponseIds {
  private static final Pattern SHAPE = Pattern.compile("resp_\\p{XDigit}{40}");

  private ResponseIds() {}

  /** All have one length, since SGLang aborts every request whose id starts with another's. */
  static String next(URI worker) {
    return prefix(worker) + UUID.randomUUID().toString().replace("-", "");
  }

  /** The decode worker that has made this response, if it is still in the pool. */
  public static Optional<URI> maker(ForeignPool pool, String id) {
    if (!SHAPE.matcher(id).matches()) {
      return Optional.empty();
    }
    return pool.routing().cluster().members().stream()
        .filter(member -> member.role() == Role.DECODE && id.startsWith(prefix(member.url())))
        .map(Member::url)
        .findFirst();
  }

  /** The worker that a request must go to, because it continues one of its responses. */
  static @Nullable URI continuedOn(ForeignPool pool, Members request) {
    String field = "previous_response_id";
    if (!(request.value(field) instanceof StringNode id)) {
      return null;
    }

    if (pool.settings().kind() == PoolKind.SGLANG && pool.routing().handsOver()) {
      throw ApiException.badRequest(
          "unsupported_value",
          field,
          "SGLang stores no responses when it is disaggregated. Send the whole conversation in 'input' instead.");
    }
    return maker(pool, id.stringValue())
        .orElseThrow(() ->
            ApiException.badRequest(
                "previous_response_not_found",
                field,
                "Previous response with id '%s' not found: no worker that is now in the pool has made it. Send the whole conversation in 'input' instead."
                    .formatted(ApiException.excerpt(id.stringValue()))));
  }

  private static String prefix(URI worker) {
    CRC32C checksum = new CRC32C();
    checksum.update(worker.toString().getBytes(StandardCharsets.UTF_8));
    return "resp_" + HexFormat.of().toHexDigits((int) checksum.getValue());
  }
}
