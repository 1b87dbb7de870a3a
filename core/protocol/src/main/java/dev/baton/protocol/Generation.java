package dev.baton.protocol;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * A sequence to continue.
 *
 * @param tokens the prompt, then whatever earlier attempts have generated
 * @param maxTokens how many more tokens may follow
 * @param stopTokens each ends the sequence, and is still sent as its last token
 * @param topLogprobs how many alternatives to report for each token; null for no log-probabilities
 */
public record Generation(
    AttemptId attempt,
    int[] tokens,
    int maxTokens,
    int[] stopTokens,
    Sampling sampling,
    @Nullable Integer topLogprobs) {

  /** The OpenAI API's own limit. */
  public static final int MAX_TOP_LOGPROBS = 20;

  public Generation {
    requireNonNull(attempt, "attempt");
    requireNonNull(stopTokens, "stopTokens");
    requireNonNull(sampling, "sampling");
    if (tokens.length == 0 || maxTokens < 1) {
      throw new IllegalArgumentException(
          "a generation needs a token to start from and one to make");
    }
    if (topLogprobs != null && (topLogprobs < 0 || topLogprobs > MAX_TOP_LOGPROBS)) {
      throw new IllegalArgumentException("topLogprobs must be from 0 to " + MAX_TOP_LOGPROBS);
    }
  }

  /** The same, ending no later than at {@code maxLength} tokens in all. */
  public Generation within(int maxLength) {
    int room = Math.min(maxTokens, maxLength - tokens.length);
    return new Generation(attempt, tokens, room, stopTokens, sampling, topLogprobs);
  }
}
