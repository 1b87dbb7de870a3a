package dev.baton.engine;

import java.util.List;

/** Runs an engine's batches on its back end. The engine's thread uses it. */
sealed interface PassRunner permits SerialRunner, OverlapRunner {
  interface Listener {
    /** The batch that was last given to {@link #run} now has the device. */
    void began();

    /** There is an outcome for each sequence of the batch, in order. */
    void finished(ScheduledBatch batch, List<Outcome> outcomes);
  }

  /** The batch that has not finished, or an empty one. Some of its sequences may have ended. */
  ScheduledBatch inFlight();

  /** Starts {@code next}, and finishes one batch at most. It is empty only behind one in flight. */
  void run(ScheduledBatch next);
}
