package dev.baton.protocol;

import static java.util.Objects.requireNonNull;

import dev.baton.protocol.grammar.Grammar;
import org.jspecify.annotations.Nullable;

/**
 * A sequence to continue. Make the first attempt with the short constructor, {@link #salted} and
 * {@link #scoringPrompt}, or with the full one, and every later attempt with {@link #resume}.
 *
 * @param tokens the prompt, then whatever earlier attempts have generated
 * @param maxTokens how many more tokens may follow. It may be 0 only if {@code promptLogprobs} is
 *     set; the prompt may then fill the whole context.
 * @param stopTokens each ends the sequence, and is still sent as its last token
 * @param topLogprobs how many alternatives to report for each token; null for no log-probabilities
 * @param promptLength where the prompt ends in {@code tokens} and the answer begins
 * @param cacheSalt only generations with an equal salt, or with none, share cached blocks. It has
 *     from 1 to {@link #MAX_SALT_LENGTH} characters.
 * @param promptLogprobs how many alternatives to report for each token of the prompt, in {@link
 *     GenerationEvent.PromptLogprobs}; null for no such events. The whole prompt is then computed,
 *     cached or not. It must be null once the answer has begun.
 * @param grammar what the answer's text must match; null for any. A stop token is then drawn only
 *     where the text may end. When no more text can follow, the next token has {@link
 *     FinishReason#STOP} in spite of any least length, and even if there is no stop token for it to
 *     be. The text of a token with that reason is never part of the answer.
 */
public record Generation(
    AttemptId attempt,
    int[] tokens,
    int maxTokens,
    int[] stopTokens,
    Sampling sampling,
    @Nullable Integer topLogprobs,
    int promptLength,
    @Nullable String cacheSalt,
    @Nullable Integer promptLogprobs,
    @Nullable Grammar grammar) {

  /** The OpenAI API's own limit. */
  public static final int MAX_TOP_LOGPROBS = 20;

  /** Far above the 43 characters that hold 256 random bits. */
  public static final int MAX_SALT_LENGTH = 1024;

  public Generation {
    requireNonNull(attempt, "attempt");
    requireNonNull(stopTokens, "stopTokens");
    requireNonNull(sampling, "sampling");
    if (tokens.length == 0 || maxTokens < (promptLogprobs == null ? 1 : 0)) {
      throw new IllegalArgumentException(
          "a generation needs a token to start from and one to make");
    }
    requireAlternatives(topLogprobs, "topLogprobs");
    requireAlternatives(promptLogprobs, "promptLogprobs");
    if (promptLength < 1 || promptLength > tokens.length) {
      throw new IllegalArgumentException("promptLength must be from 1 to " + tokens.length);
    }
    if (promptLogprobs != null && promptLength < tokens.length) {
      throw new IllegalArgumentException("promptLogprobs must be null once the answer has begun");
    }
    if (cacheSalt != null && (cacheSalt.isEmpty() || cacheSalt.length() > MAX_SALT_LENGTH)) {
      throw new IllegalArgumentException(
          "cacheSalt must have from 1 to %d characters".formatted(MAX_SALT_LENGTH));
    }
  }

  /** A first attempt, with no salt and no log-probabilities for its prompt. */
  public Generation(
      AttemptId attempt,
      int[] prompt,
      int maxTokens,
      int[] stopTokens,
      Sampling sampling,
      @Nullable Integer topLogprobs) {
    this(
        attempt,
        prompt,
        maxTokens,
        stopTokens,
        sampling,
        topLogprobs,
        prompt.length,
        null,
        null,
        null);
  }

  /** Its tokens and its grammar's words, which take four bytes each. */
  public int size() {
    return tokens.length + (grammar == null ? 0 : grammar.size());
  }

  /** Whether its tokens, and the next if one is wanted, are no more than {@code maxLength}. */
  public boolean fits(int maxLength) {
    return tokens.length + Math.min(1, maxTokens) <= maxLength;
  }

  public Generation salted(@Nullable String salt) {
    return with(attempt, tokens, maxTokens, salt, promptLogprobs);
  }

  public Generation constrained(@Nullable Grammar rules) {
    return new Generation(
        attempt,
        tokens,
        maxTokens,
        stopTokens,
        sampling,
        topLogprobs,
        promptLength,
        cacheSalt,
        promptLogprobs,
        rules);
  }

  /** The same, also reporting the prompt's log-probabilities, and making {@code newTokens} or 0. */
  public Generation scoringPrompt(int alternatives, int newTokens) {
    return with(attempt, tokens, newTokens, cacheSalt, alternatives);
  }

  /**
   * Another attempt, which ends where this one would. Until the answer has begun it reports the
   * prompt's log-probabilities again from the start, and after that not at all.
   *
   * @param soFar this one's tokens, then those accepted since
   */
  public Generation resume(AttemptId next, int[] soFar) {
    int left = maxTokens - (soFar.length - tokens.length);
    return with(next, soFar, left, cacheSalt, soFar.length == promptLength ? promptLogprobs : null);
  }

  /** The same, ending no later than at {@code maxLength} tokens in all. */
  public Generation within(int maxLength) {
    int room = Math.min(maxTokens, maxLength - tokens.length);
    return with(attempt, tokens, room, cacheSalt, promptLogprobs);
  }

  private Generation with(
      AttemptId id, int[] soFar, int left, @Nullable String salt, @Nullable Integer scores) {
    return new Generation(
        id, soFar, left, stopTokens, sampling, topLogprobs, promptLength, salt, scores, grammar);
  }

  private static void requireAlternatives(@Nullable Integer count, String name) {
    if (count != null && (count < 0 || count > MAX_TOP_LOGPROBS)) {
      throw new IllegalArgumentException(name + " must be from 0 to " + MAX_TOP_LOGPROBS);
    }
  }
}
