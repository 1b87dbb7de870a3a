package dev.baton.engine;

import dev.baton.engine.cost.CostLearner;
import dev.baton.protocol.cost.StepTimes;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;

/**
 * Which prompt is computed first, of those that run and those that wait: by priority, and then by
 * the earliest virtual deadline. So a short prompt passes a long one, until that has waited for
 * some multiple of the time that it still needs.
 */
final class PromptOrder implements Comparator<Sequence> {
  private static final double PATIENCE = 30;

  /** Well within the time after which a request that has not begun is refused. */
  private static final double MAX_PATIENCE_MILLIS = 60_000;

  /**
   * @param idleMillis what is left of the prompt would take so long on an idle node
   */
  record Rank(Instant due, double idleMillis) {}

  private final CostLearner costs;

  PromptOrder(CostLearner costs) {
    this.costs = costs;
  }

  /** It stays behind a running prompt that is about to cache most of what it lacks. */
  void rankArrival(Sequence sequence, Collection<Sequence> running) {
    rank(sequence);
    int half = (sequence.firstToCompute() + sequence.length()) / 2;
    for (Sequence other : running) {
      if (other.rank().due().isAfter(sequence.rank().due())
          && other.nextPosition() < half
          && other.agrees(sequence, half)) {
        sequence.rank(new Rank(other.rank().due(), sequence.rank().idleMillis()));
      }
    }
  }

  /** For a sequence whose prompt has advanced, or must begin again. */
  void rank(Sequence sequence) {
    StepTimes times = costs.times();
    double left =
        times == null ? 0 : times.promptMillis(sequence.firstToCompute(), sequence.length());
    double patience = Math.min(PATIENCE * left, MAX_PATIENCE_MILLIS);
    sequence.rank(new Rank(sequence.submitted().plusNanos(Math.round(patience * 1e6)), left));
  }

  @Override
  public int compare(Sequence one, Sequence other) {
    int byPriority = Integer.compare(one.origin().priority(), other.origin().priority());
    return byPriority != 0 ? byPriority : one.rank().due().compareTo(other.rank().due());
  }
}
