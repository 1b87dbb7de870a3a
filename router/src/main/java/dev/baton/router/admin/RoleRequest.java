package dev.baton.router.admin;

import dev.baton.protocol.Role;
import dev.baton.router.error.ApiException;
import dev.baton.router.intake.Body;
import dev.baton.router.request.Field;
import dev.baton.router.request.JsonBody;
import dev.baton.router.request.Limits;
import io.netty.buffer.ByteBufUtil;
import java.util.Locale;
import java.util.Optional;

/** The body with which an operator sets a node's role. */
final class RoleRequest {
  /** It is parsed on an event loop. */
  private static final int MAX_BYTES = 1024;

  private RoleRequest() {}

  /** Empty for {@code auto}, which leaves the role to the cluster. */
  static Optional<Role> read(Body body, Limits limits) {
    int size = body.buffer().readableBytes();
    if (size == 0 || size > MAX_BYTES) {
      throw ApiException.invalid(
          "role", "must be the body's one field, as in {\"role\": \"prefill\"}");
    }
    Field role = JsonBody.read(ByteBufUtil.getBytes(body.buffer()), limits).required("role");
    return switch (role.text().strip().toLowerCase(Locale.ROOT)) {
      case "prefill" -> Optional.of(Role.PREFILL);
      case "decode" -> Optional.of(Role.DECODE);
      case "auto" -> Optional.empty();
      default -> throw role.invalid("must be prefill, decode, or auto to leave it to the cluster");
    };
  }
}
