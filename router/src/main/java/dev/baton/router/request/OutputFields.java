package dev.baton.router.request;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The fields of a request that say how its answer is written. */
final class OutputFields {
  private OutputFields() {}

  static ApiRequest.Output read(
      Field body, @Nullable Integer topLogprobs, SamplingDefaults defaults) {
    boolean stream = body.flag("stream", false);
    Optional<Field> options = body.optional("stream_options");
    boolean usage = options.map(f -> f.flag("include_usage", false)).orElse(false);
    boolean continuous = options.map(f -> f.flag("continuous_usage_stats", false)).orElse(false);
    boolean tokenIds = body.flag("return_token_ids", false);
    return new ApiRequest.Output(
        stream,
        usage,
        usage && continuous,
        topLogprobs,
        promptLogprobs(body, stream),
        body.flag("return_tokens_as_token_ids", false),
        tokenIds,
        // As in vLLM, a prompt that comes back as ids does not come back as text too.
        body.flag("echo", false) && !tokenIds,
        defaults.field(body, "skip_special_tokens").map(Field::bool).orElse(true));
  }

  /** No chunk has a place for them. vLLM lets a stream ask for 0, and gives none. */
  private static @Nullable Integer promptLogprobs(Field body, boolean stream) {
    Field field = body.optional("prompt_logprobs").orElse(null);
    if (field == null) {
      return null;
    }
    int alternatives = ChatFields.alternatives(field);
    if (stream && alternatives > 0) {
      throw field.unsupported("a stream cannot carry them, so leave out this or 'stream'");
    }
    return stream ? null : alternatives;
  }
}
