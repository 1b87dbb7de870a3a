package dev.baton.engine.draft;

import dev.baton.engine.backend.SamplingParams;
import dev.baton.protocol.Sampling;

/**
 * Asks for guesses at positions [length, length + count) of a sequence. The model has computed all
 * of the text but its last token.
 *
 * @param tokens the text, then room for the guesses
 * @param blocks enough for the guesses too
 */
public record DraftRequest(
    int[] tokens,
    int length,
    int count,
    int[] blocks,
    Sampling sampling,
    DraftProgress draftProgress) {
  /** How the model will draw at a guess's position. One drawn alike is the likelier to agree. */
  public SamplingParams draw(int guess) {
    return SamplingParams.at(length + guess, sampling);
  }
}
