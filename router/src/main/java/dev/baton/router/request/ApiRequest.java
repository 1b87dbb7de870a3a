package dev.baton.router.request;

import dev.baton.protocol.Sampling;
import dev.baton.text.schema.SchemaLimits;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A request to either endpoint, with every field checked and the seed fixed.
 *
 * @param priority of those that wait, the lowest goes first
 */
public record ApiRequest(
    Endpoint endpoint,
    List<Input> inputs,
    int n,
    Stopping stopping,
    Output output,
    Structure structure,
    int priority,
    @Nullable String cacheSalt,
    SchemaLimits schemaLimits) {

  public ApiRequest within(SchemaLimits limits) {
    return new ApiRequest(
        endpoint, inputs, n, stopping, output, structure, priority, cacheSalt, limits);
  }

  /** Without its prompts, tools and schemas, which take far more than what is made of them. */
  public ApiRequest spent() {
    Structure none = new Structure(List.of(), false, false, null);
    return new ApiRequest(
        endpoint, List.of(), n, stopping, output, none, priority, cacheSalt, schemaLimits);
  }

  /**
   * A prompt, which is continued {@code n} times.
   *
   * @param param what an error calls it
   * @param sampling that of its first choice
   */
  public record Input(String param, Prompt prompt, Sampling sampling) {
    public Sampling samplingOf(int choice) {
      return new Sampling(
          sampling.temperature(),
          sampling.topK(),
          sampling.topP(),
          sampling.seed(),
          choice,
          sampling.adjustments());
    }
  }

  /**
   * When the answer ends.
   *
   * @param maxTokens null if the client set no limit
   */
  public record Stopping(
      @Nullable Integer maxTokens, List<String> strings, int[] tokens, boolean ignoreEos) {}

  /**
   * How the answer is written.
   *
   * @param topLogprobs null for no log-probabilities
   * @param tokensAsIds whether log-probabilities name tokens by id instead of by text
   * @param echo whether each choice starts with its prompt
   */
  public record Output(
      boolean stream,
      boolean streamUsage,
      @Nullable Integer topLogprobs,
      boolean tokensAsIds,
      boolean echo) {

    /** What a token of the answer counts towards {@link Limits#maxHeldTokens}. */
    public int tokenWeight() {
      return topLogprobs == null ? 1 : 1 + topLogprobs;
    }
  }
}
