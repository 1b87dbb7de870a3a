package dev.baton.engine;

import dev.baton.engine.backend.Slice;
import java.util.Collection;

/** Decides how much prompt each step computes. The engine's thread uses it. */
final class StepBudget {
  private final EngineLimits limits;

  StepBudget(EngineLimits limits) {
    this.limits = limits;
  }

  /**
   * Begins a step. The collections are only read, and only until the batch has been chosen.
   *
   * @param streams the batch so far: a row for each sequence that decodes
   */
  Step open(
      ScheduledBatch streams,
      Collection<Sequence> running,
      Collection<Sequence> waiting,
      Collection<Sequence> receiving) {
    return new Step(limits.maxBatchTokens() - streams.rows());
  }

  /** The room that one batch has left. */
  static final class Step {
    private int rows;

    private Step(int rows) {
      this.rows = rows;
    }

    /** Whether a further prompt could start. */
    boolean hasRoom() {
      return rows > 0;
    }

    /** How many positions the prompt may add, from {@code from} on. It may be none. */
    int rowsFor(Sequence prompt, int from) {
      return Math.min(rows, prompt.length() - from);
    }

    void add(Slice chunk) {
      rows -= chunk.length();
    }
  }
}
