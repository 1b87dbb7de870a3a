package dev.baton.engine;

import dev.baton.engine.backend.Backend;
import dev.baton.protocol.AttemptId;
import dev.baton.protocol.Generation;
import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.Sampling;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;

/**
 * Takes a sequence through both ends of a move, on an engine of its own. A node may have served
 * nothing when a draining peer's streams reach it, and they would all wait for code to load.
 */
public final class DryRun {
  private static final AttemptId ATTEMPT = new AttemptId("dry-run", 0);

  private DryRun() {}

  /** Makes two passes and overwrites a block, so no other engine may have the back end yet. */
  public static void on(Backend backend, EngineLimits limits) {
    Engine engine = new Engine(backend, limits, Runnable::run, InstantSource.system());
    Generation first = new Generation(ATTEMPT, new int[1], 4, new int[0], Sampling.GREEDY, 1);
    List<GenerationEvent> events = new ArrayList<>();
    Ticket leaving = engine.submit(new Job.Generate(first, events::add));
    engine.work();
    leaving.requestYield(Duration.ofHours(1));
    while (engine.work()) {}
    // In a context of two tokens the answer has ended instead.
    if (events.getLast() instanceof GenerationEvent.Yielded
        && events.get(1) instanceof GenerationEvent.Token token) {
      move(engine, first.resume(ATTEMPT, new int[] {0, token.id()}));
    }
  }

  /** Nothing is copied into the received blocks, so no pass follows. */
  private static void move(Engine engine, Generation rest) {
    RetryContext yielded = new RetryContext(false, ATTEMPT);
    Ticket lent = engine.submit(new Job.Prefill(rest, _ -> {}, _ -> {}), yielded);
    while (engine.work()) {}
    lent.release();
    engine.submit(new Job.Receive(rest, _ -> {}, _ -> {}), yielded).resume(0);
  }
}
