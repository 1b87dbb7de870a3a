package dev.baton.engine.backend;

import dev.baton.protocol.Generation;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Asks for a prompt's log-probabilities: the logits at each of a slice's positions [from, to) score
 * the token after it.
 *
 * @param alternatives how many of the likeliest tokens to report with each
 */
public record Scoring(int from, int to, int alternatives) {
  /** Row {@code row} of all a batch's positions scores the token. */
  public record Target(int row, int token, int alternatives) {}

  public int length() {
    return to - from;
  }

  /** All that a batch asks for, in order and checked. */
  public static List<Target> targets(List<Slice> batch, int vocabSize) {
    List<Target> targets = null; // Most batches have none, and those allocate nothing.
    for (int i = 0, start = 0; i < batch.size(); start += batch.get(i++).length()) {
      Slice slice = batch.get(i);
      Scoring scoring = slice.scoring();
      if (scoring == null) {
        continue;
      }
      Objects.checkFromToIndex(
          scoring.from - slice.from(), scoring.to - slice.from(), slice.length());
      Objects.checkFromToIndex(0, scoring.alternatives, Generation.MAX_TOP_LOGPROBS);
      targets = targets == null ? new ArrayList<>() : targets;
      for (int at = scoring.from; at < scoring.to; at++) {
        int token = Objects.checkIndex(slice.tokens()[at + 1], vocabSize);
        targets.add(new Target(start + at - slice.from(), token, scoring.alternatives));
      }
    }
    return targets == null ? List.of() : targets;
  }
}
