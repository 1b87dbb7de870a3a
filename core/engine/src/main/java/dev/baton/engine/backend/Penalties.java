package dev.baton.engine.backend;

import dev.baton.protocol.Adjustments;

/**
 * The three penalties of {@link Adjustments} for one row. A back end keeps the counts of a
 * history's tokens from pass to pass, as one int for each token id: {@link #IN_PROMPT} if the
 * prompt holds it, plus {@link #IN_ANSWER} for each time that the answer does.
 *
 * @param guesses tokens that follow the history for this row alone
 */
public record Penalties(
    float repetition, float frequency, float presence, History history, int[] guesses) {
  public static final int IN_PROMPT = 1;
  public static final int IN_ANSWER = 2;

  /** Far above what any drafter guesses at a time. */
  public static final int MAX_GUESSES = 64;

  /**
   * Tokens [0, length) of a sequence.
   *
   * @param key stands for the sequence. A later history with an equal key must begin with this one.
   */
  public record History(Object key, int[] tokens, int promptLength, int length) {}

  /** For a token whose count is not 0. logits.cu has the same arithmetic. */
  public float apply(float logit, int count) {
    float result = logit > 0 ? logit / repetition : logit * repetition;
    int inAnswer = count / IN_ANSWER;
    if (inAnswer > 0) {
      result = Math.fma(-frequency, (float) inAnswer, result) - presence;
    }
    // An extreme repetition penalty overflows, and a draw needs a finite greatest logit.
    return Math.clamp(result, -Float.MAX_VALUE, Float.MAX_VALUE);
  }
}
