package dev.baton.router.relay;

import dev.baton.router.answer.Usage;
import dev.baton.router.request.Endpoint;
import dev.baton.router.splice.Members;
import java.util.List;
import java.util.OptionalInt;

/** The bodies of a hand-off between vLLM's workers. */
final class VllmBodies {
  static final String PARAMS = "kv_transfer_params";

  private static final String REMOTE_DECODE =
      """
      {"do_remote_decode":true,"do_remote_prefill":false,"remote_engine_id":null,\
      "remote_block_ids":null,"remote_host":null,"remote_port":null}\
      """;
  private static final List<String> TOKEN_LIMITS =
      List.of("max_tokens", "max_completion_tokens", "max_output_tokens", "min_tokens");

  private VllmBodies() {}

  /**
   * A limit that is not valid stays, for the prefill worker to refuse before it holds any block.
   */
  static Members forPrefill(Endpoint endpoint, Members body) {
    Members prefill =
        body.without("stream_options"::equals).with("stream", "false").with(PARAMS, REMOTE_DECODE);
    for (String limit : TOKEN_LIMITS) {
      if (body.value(limit).asDouble(0) > 1) {
        prefill = prefill.with(limit, "1");
      }
    }
    return switch (endpoint) {
      case MESSAGES -> prefill; // which must have a limit of its own
      case RESPONSES ->
          limited(prefill, "max_output_tokens").with("store", "false").with("background", "false");
      default -> limited(prefill, "max_tokens");
    };
  }

  private static Members limited(Members body, String limit) {
    return body.has(limit) ? body : body.with(limit, "1");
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
        ? OptionalInt.of(WorkerUsage.in(answer).orElse(Usage.NONE).cached())
        : OptionalInt.empty();
  }
}
