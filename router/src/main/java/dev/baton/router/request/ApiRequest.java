package dev.baton.router.request;

import dev.baton.protocol.Sampling;
import dev.baton.protocol.ThinkingBudget;
import dev.baton.text.schema.SchemaLimits;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A request to any endpoint, with every field checked and the seed fixed.
 *
 * @param continues whether the answer is appended to the client's own text
 * @param priority of those that wait, the lowest goes first
 */
public record ApiRequest(
    Endpoint endpoint,
    List<Input> inputs,
    int n,
    boolean continues,
    @Nullable Truncation truncation,
    Reasoning reasoning,
    Stopping stopping,
    Output output,
    Structure structure,
    int priority,
    @Nullable String cacheSalt,
    SchemaLimits schemaLimits) {

  public ApiRequest within(SchemaLimits limits) {
    return new ApiRequest(
        endpoint,
        inputs,
        n,
        continues,
        truncation,
        reasoning,
        stopping,
        output,
        structure,
        priority,
        cacheSalt,
        limits);
  }

  /** Without its prompts, tools and schemas, which take far more than what is made of them. */
  public ApiRequest spent() {
    Structure none = new Structure(List.of(), false, false, null);
    return new ApiRequest(
        endpoint,
        List.of(),
        n,
        continues,
        truncation,
        reasoning,
        stopping,
        output,
        none,
        priority,
        cacheSalt,
        schemaLimits);
  }

  /**
   * A prompt, which is continued {@code n} times.
   *
   * @param param what an error calls it
   * @param sampling that of its first choice
   */
  public record Input(String param, Prompt prompt, Sampling sampling) {
    public Sampling samplingOf(int choice, @Nullable ThinkingBudget budget) {
      return new Sampling(
          sampling.temperature(),
          sampling.topK(),
          sampling.topP(),
          sampling.seed(),
          choice,
          sampling.adjustments().withThinkingBudget(budget));
    }
  }

  /**
   * When the answer ends.
   *
   * @param maxTokens null if the client set no limit
   * @param keepsStop whether the stop string or token that ends the answer is part of its text
   */
  public record Stopping(
      @Nullable Integer maxTokens,
      List<String> strings,
      int[] tokens,
      boolean ignoreEos,
      boolean keepsStop) {}

  /**
   * How the answer is written.
   *
   * @param continuousUsage whether every chunk has its choice's usage so far
   * @param topLogprobs null for no log-probabilities
   * @param promptLogprobs how many alternatives to give for each token of the prompt; null for none
   * @param tokensAsIds whether log-probabilities name tokens by id instead of by text
   * @param tokenIds whether the ids of the prompt and of the answer come back
   * @param echo whether each choice starts with its prompt
   */
  public record Output(
      boolean stream,
      boolean streamUsage,
      boolean continuousUsage,
      @Nullable Integer topLogprobs,
      @Nullable Integer promptLogprobs,
      boolean tokensAsIds,
      boolean tokenIds,
      boolean echo,
      boolean skipsSpecialTokens) {

    /** What a token of the answer counts towards {@link Limits#maxHeldTokens}. */
    public int tokenWeight() {
      return topLogprobs == null ? 1 : 1 + topLogprobs;
    }

    /**
     * How many alternatives a node must report for each token of the prompt; null for no scores.
     */
    public @Nullable Integer promptAlternatives() {
      if (!echo || topLogprobs == null) {
        return promptLogprobs;
      }
      return promptLogprobs == null
          ? topLogprobs
          : Integer.valueOf(Math.max(topLogprobs, promptLogprobs));
    }
  }
}
