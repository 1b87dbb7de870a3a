package dev.baton.bench.engine;

import dev.baton.engine.Engine;
import dev.baton.engine.EngineLimits;
import dev.baton.engine.Job;
import dev.baton.engine.Ticket;
import dev.baton.engine.backend.Backend;
import dev.baton.engine.draft.Speculation;
import dev.baton.model.Vocabulary;
import dev.baton.protocol.AttemptId;
import dev.baton.protocol.Generation;
import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.Sampling;
import java.time.InstantSource;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Drives an engine on the calling thread, at temperature 1. It leaves the engine idle after each
 * call, so another may then take the back end.
 */
final class TimedEngine {
  /** A step may wait for a pass that the one before has queued, so only runs of them are timed. */
  private static final int STEPS_A_RUN = 16;

  private static final int RUNS = 7;

  /** A batch of a new size starts slowly. */
  private static final int UNTIMED_STEPS = 8;

  static final int STEPS = UNTIMED_STEPS + RUNS * STEPS_A_RUN;

  /** Half of the timed steps come before this one. */
  static final int MIDDLE_STEP = (UNTIMED_STEPS + STEPS) / 2;

  private final Engine engine;
  private int requests;
  private long tokens;

  TimedEngine(Backend backend, @Nullable Speculation speculation, EngineLimits limits) {
    engine =
        new Engine(
            backend, speculation, Vocabulary.EMPTY, limits, Runnable::run, InstantSource.system());
  }

  /** Until the first token. */
  double prefillMillis(int[] prompt) {
    long start = System.nanoTime();
    submit(prompt, 1);
    drain();
    return (System.nanoTime() - start) / 1e6;
  }

  /**
   * The mean step of each run. The prompts are cached first, so that all begin to decode at once.
   */
  double[] stepMillis(List<int[]> prompts) {
    prompts.forEach(prompt -> submit(prompt, 1));
    drain();
    List<Ticket> tickets =
        prompts.stream().map(prompt -> submit(prompt, engine.limits().maxModelLength())).toList();
    step(UNTIMED_STEPS, prompts.size());
    double[] millis = new double[RUNS];
    for (int run = 0; run < RUNS; run++) {
      long start = System.nanoTime();
      step(STEPS_A_RUN, prompts.size());
      millis[run] = (System.nanoTime() - start) / 1e6 / STEPS_A_RUN;
    }
    tickets.forEach(Ticket::release);
    drain();
    return millis;
  }

  private void step(int times, int batch) {
    long least = tokens + (long) times * batch;
    for (int i = 0; i < times; i++) {
      engine.work();
    }
    if (tokens < least) {
      throw new IllegalStateException("some steps had fewer than " + batch + " sequences");
    }
  }

  private Ticket submit(int[] prompt, int maxTokens) {
    Sampling sampling = new Sampling(1, 0, 1, requests, 0);
    AttemptId attempt = new AttemptId("bench-" + requests++, 0);
    return engine.submit(
        new Job.Generate(
            new Generation(attempt, prompt, maxTokens, new int[0], sampling, null),
            event -> {
              if (event instanceof GenerationEvent.Failed failed) {
                throw new IllegalStateException(failed.message());
              }
              tokens += event instanceof GenerationEvent.Token ? 1 : 0;
            }));
  }

  private void drain() {
    while (engine.work()) {}
  }
}
