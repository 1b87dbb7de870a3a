package dev.baton.engine;

import dev.baton.protocol.AttemptId;
import dev.baton.protocol.Failure;
import java.time.Instant;
import java.util.List;

/** Work that the engine's thread has begun and not finished, and whom it is for. */
public record Pass(Instant began, List<AttemptId> attempts) {
  /** What an attempt is told if this pass throws or hangs. Only those in it can be the reason. */
  public Failure causeFor(AttemptId attempt) {
    return attempts.contains(attempt) ? Failure.ENGINE : Failure.NODE;
  }
}
