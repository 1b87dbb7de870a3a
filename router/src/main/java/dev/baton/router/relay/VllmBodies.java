package dev.baton.router.relay;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.baton.router.splice.Members;
import io.netty.buffer.ByteBuf;
import java.util.List;
import java.util.OptionalInt;
import java.util.regex.Pattern;

/** The bodies of a hand-off between vLLM's workers. */
final class VllmBodies {
  static final String PARAMS = "kv_transfer_params";

  private static final String REMOTE_DECODE =
      """
      {"do_remote_decode":true,"do_remote_prefill":false,"remote_engine_id":null,\
      "remote_block_ids":null,"remote_host":null,"remote_port":null}\
      """;
  private static final List<String> TOKEN_LIMITS =
      List.of("max_tokens", "max_completion_tokens", "min_tokens");

  /** Within a string these quotes would be escaped, so only the usage can match. */
  private static final Pattern CACHED = Pattern.compile("\"cached_tokens\"\\s*:\\s*\\d+");

  private static final String DETAILS = "\"prompt_tokens_details\"";
  private static final Pattern NO_DETAILS = Pattern.compile(DETAILS + "\\s*:\\s*null");

  private VllmBodies() {}

  /**
   * A limit that is not valid stays, for the prefill worker to refuse before it holds any block.
   */
  static Members forPrefill(Members body) {
    Members prefill =
        body.without("stream_options"::equals).with("stream", "false").with(PARAMS, REMOTE_DECODE);
    for (String limit : TOKEN_LIMITS) {
      if (body.value(limit).asDouble(0) > 1) {
        prefill = prefill.with(limit, "1");
      }
    }
    return body.has("max_tokens") ? prefill : prefill.with("max_tokens", "1");
  }

  /**
   * The prefill worker's cache hit, unless its parameters carry that to the decode worker. One that
   * is not told counts all that it has pulled as cached.
   */
  static OptionalInt cachedTokensToReport(Members answer) {
    return answer
            .object(PARAMS)
            .filter(params -> !params.has("remote_prefill_cached_tokens"))
            .isPresent()
        ? OptionalInt.of(answer.value("usage").at("/prompt_tokens_details/cached_tokens").asInt(0))
        : OptionalInt.empty();
  }

  /**
   * Takes over a part of the decode worker's answer, and gives it back with this figure in its
   * usage.
   */
  static ByteBuf reporting(int cachedTokens, ByteBuf part) {
    String text = part.toString(ISO_8859_1);
    int usage = text.indexOf(DETAILS);
    if (usage < 0) {
      return part;
    }
    String member = "\"cached_tokens\":" + cachedTokens;
    String rest = CACHED.matcher(text.substring(usage)).replaceAll(member);
    if (cachedTokens > 0) {
      rest = NO_DETAILS.matcher(rest).replaceAll(DETAILS + ":{" + member + "}");
    }
    part.writerIndex(usage).writeCharSequence(rest, ISO_8859_1);
    return part;
  }
}
