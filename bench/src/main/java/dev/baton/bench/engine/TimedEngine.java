package dev.baton.bench.engine;

import dev.baton.bench.kinds.Progress;
import dev.baton.engine.Engine;
import dev.baton.engine.EngineLimits;
import dev.baton.engine.Job;
import dev.baton.engine.Ticket;
import dev.baton.engine.backend.Backend;
import dev.baton.engine.backend.KvGroup;
import dev.baton.engine.draft.Speculation;
import dev.baton.model.Vocabulary;
import dev.baton.protocol.AttemptId;
import dev.baton.protocol.Generation;
import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.Sampling;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Drives an engine on the calling thread. It leaves the engine idle after each call, so another may
 * then take the back end.
 */
final class TimedEngine {
  /** A step may wait for a pass that the one before has queued, so only runs of them are timed. */
  private static final int STEPS_A_RUN = 12;

  private static final int RUNS = 5;

  /** A batch of a new size starts slowly. */
  private static final int UNTIMED_STEPS = 8;

  static final int STEPS = UNTIMED_STEPS + RUNS * STEPS_A_RUN;

  /** Half of the timed steps come before this one. */
  static final int MIDDLE_STEP = (UNTIMED_STEPS + STEPS) / 2;

  private final SplittableRandom random = new SplittableRandom(0);
  private final Engine engine;
  private int requests;
  private long tokens;

  TimedEngine(
      Backend backend,
      @Nullable Speculation speculation,
      Vocabulary vocabulary,
      EngineLimits limits) {
    engine =
        new Engine(backend, speculation, vocabulary, limits, Runnable::run, InstantSource.system());
  }

  /** Why so many sequences of this length cannot run at once, if they cannot. */
  Optional<String> obstacle(int sequences, int length) {
    EngineLimits limits = engine.limits();
    if (sequences > limits.maxSequences()) {
      return Optional.of("a batch on this device has at most " + limits.maxSequences());
    }
    for (KvGroup pool : engine.layout().groups()) {
      int needed = sequences * pool.blocksHeld(length + 1, engine.layout().blockSize());
      if (needed > pool.blocks()) {
        return Optional.of(
            "it needs %d KV blocks and the pool has %d".formatted(needed, pool.blocks()));
      }
    }
    return length >= limits.maxModelLength()
        ? Optional.of("the model takes at most " + limits.maxModelLength() + " tokens")
        : Optional.empty();
  }

  AttemptId nextId() {
    return new AttemptId("bench-" + requests++, 0);
  }

  /** At temperature 1, with a prompt that the cache lacks. */
  Generation plain(int promptTokens, int maxTokens) {
    int[] prompt = random.ints(promptTokens, 0, engine.limits().vocabSize()).toArray();
    Sampling sampling = new Sampling(1, 0, 1, requests, 0);
    return new Generation(nextId(), prompt, maxTokens, new int[0], sampling, null);
  }

  double millis(Generation generation) {
    long start = System.nanoTime();
    answer(List.of(generation));
    return (System.nanoTime() - start) / 1e6;
  }

  List<Progress> answer(List<Generation> generations) {
    List<Progress> streams = new ArrayList<>();
    for (Generation generation : generations) {
      Progress stream = new Progress();
      streams.add(stream);
      Runnable record = () -> stream.reached(stream.tokens() + 1, System.nanoTime());
      engine.submit(new Job.Generate(generation, onToken(record)));
    }
    drain();
    return streams;
  }

  /**
   * The mean step of each run, with the context at the middle step. The sequences start as if
   * handed off, from whatever KV their blocks hold, so that no prompt need be computed.
   */
  double[] stepMillis(int batch, int context) {
    List<Ticket> tickets = new ArrayList<>();
    for (int i = 0; i < batch; i++) {
      Generation generation = plain(context - MIDDLE_STEP, engine.limits().maxModelLength());
      tickets.add(engine.submit(new Job.Receive(generation, onToken(() -> tokens++), _ -> {})));
    }
    drain();
    tickets.forEach(ticket -> ticket.resume(random.nextInt(engine.limits().vocabSize())));
    engine.work(); // on a GPU it only queues the first pass
    step(UNTIMED_STEPS - 1, batch);
    double[] millis = new double[RUNS];
    for (int run = 0; run < RUNS; run++) {
      long start = System.nanoTime();
      step(STEPS_A_RUN, batch);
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

  private static Consumer<GenerationEvent> onToken(Runnable action) {
    return event -> {
      if (event instanceof GenerationEvent.Failed failed) {
        throw new IllegalStateException(failed.message());
      }
      if (event instanceof GenerationEvent.Token) {
        action.run();
      }
    };
  }

  private void drain() {
    while (engine.work()) {}
  }
}
