package dev.baton.engine;

import dev.baton.engine.grammar.Cursor;
import dev.baton.protocol.Adjustments;
import dev.baton.protocol.Generation;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Makes a generation's {@link Adjustments}, and its grammar's mask, to a row of logits. It works
 * from the tokens alone, so nothing is lost when a sequence is preempted or moves. One thread uses
 * it.
 */
final class LogitsProcessor {
  private static final float MASKED = Float.NEGATIVE_INFINITY;

  // By token id, and empty between calls.
  private final BitSet seen = new BitSet();
  private final int[] timesInAnswer;

  LogitsProcessor(int vocabSize) {
    timesInAnswer = new int[vocabSize];
  }

  /** Whether the token at {@code position} may differ from what the back end draws. */
  static boolean isNeeded(Generation generation, int position) {
    Adjustments rules = generation.sampling().adjustments();
    return hasPenalty(rules)
        || !rules.logitBias().isEmpty()
        || hasMinP(generation)
        || masksStops(generation, position);
  }

  /** For the token that follows [0, position) of {@code tokens}. */
  void adjust(
      float[] logits, Generation generation, int[] tokens, int position, @Nullable Cursor cursor) {
    Adjustments rules = generation.sampling().adjustments();
    rules.logitBias().forEach((id, bias) -> logits[id] += bias);
    if (hasPenalty(rules)) {
      penalize(logits, rules, tokens, generation.promptLength(), position);
    }
    if (masksStops(generation, position)) {
      Arrays.stream(generation.stopTokens())
          .filter(id -> id >= 0 && id < logits.length)
          .forEach(id -> logits[id] = MASKED);
    }
    if (cursor != null) {
      cursor.mask(logits);
    }
    if (hasMinP(generation)) {
      dropUnlikely(logits, rules.minP(), generation.sampling().temperature());
    }
  }

  private void penalize(
      float[] logits, Adjustments rules, int[] tokens, int promptLength, int length) {
    for (int position = 0; position < length; position++) {
      seen.set(tokens[position]);
      timesInAnswer[tokens[position]] += position < promptLength ? 0 : 1;
    }
    float repetition = rules.repetitionPenalty();
    for (int id = seen.nextSetBit(0); id >= 0; id = seen.nextSetBit(id + 1)) {
      float logit = logits[id] > 0 ? logits[id] / repetition : logits[id] * repetition;
      if (timesInAnswer[id] > 0) {
        logit = logit - rules.frequencyPenalty() * timesInAnswer[id] - rules.presencePenalty();
      }
      // An extreme repetition penalty overflows, and a draw needs a finite greatest logit.
      logits[id] = Math.clamp(logit, -Float.MAX_VALUE, Float.MAX_VALUE);
      timesInAnswer[id] = 0;
    }
    seen.clear();
  }

  private static void dropUnlikely(float[] logits, float minP, float temperature) {
    float greatest = MASKED;
    for (float logit : logits) {
      greatest = Math.max(greatest, logit);
    }
    double least = greatest + temperature * StrictMath.log(minP);
    for (int id = 0; id < logits.length; id++) {
      if (logits[id] < least) {
        logits[id] = MASKED;
      }
    }
  }

  private static boolean hasPenalty(Adjustments rules) {
    return rules.presencePenalty() != 0
        || rules.frequencyPenalty() != 0
        || rules.repetitionPenalty() != 1;
  }

  private static boolean hasMinP(Generation generation) {
    return generation.sampling().adjustments().minP() > 0
        && generation.sampling().temperature() > 0;
  }

  static boolean masksStops(Generation generation, int position) {
    return position - generation.promptLength() < generation.sampling().adjustments().minTokens();
  }
}
