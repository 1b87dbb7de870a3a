package dev.baton.handoff;

import dev.baton.protocol.AttemptId;
import dev.baton.protocol.GenerationEvent;
import java.time.Instant;
import java.util.function.Function;

/** Attempts that a node serves for others. The hand-off thread owns them. */
public interface HandoffSide {
  /** How many have not ended. */
  int open();

  /** Checks their deadlines. */
  void advance(Instant now);

  /** Ends them all, and tells whoever waits on each. */
  void abort(Function<AttemptId, GenerationEvent.Failed> failure);
}
