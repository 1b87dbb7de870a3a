package dev.baton.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.engine.backend.Backend;
import dev.baton.protocol.AttemptId;
import dev.baton.protocol.BlockRun;
import dev.baton.protocol.Failure;
import dev.baton.protocol.Generation;
import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.GenerationEvent.Failed;
import dev.baton.protocol.GenerationEvent.Token;
import dev.baton.protocol.Sampling;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.BiConsumer;

/** Runs generations on engines over a {@link HashingBackend}, on the test's own thread. */
final class Jobs {
  private Jobs() {}

  /** An engine that takes any request that fits its pool. */
  static Engine engine(Backend backend, InstantSource clock) {
    int capacity = backend.layout().blocks() * HashingBackend.BLOCK_SIZE;
    EngineLimits limits =
        new EngineLimits(
            HashingBackend.VOCABULARY, 8, 32, capacity, 64, 10_000, Duration.ofHours(1));
    return new Engine(backend, limits, Runnable::run, clock);
  }

  /** The tokens of an idle engine whose context is so long. */
  static List<Token> reference(Generation generation, int maxLength) {
    Engine idle =
        engine(new HashingBackend(maxLength / HashingBackend.BLOCK_SIZE), () -> Instant.EPOCH);
    List<GenerationEvent> events = submit(idle, generation);
    drain(idle);
    return tokens(events);
  }

  static List<GenerationEvent> submit(Engine engine, Generation generation) {
    return submit(engine, generation, RetryContext.NONE);
  }

  static List<GenerationEvent> submit(Engine engine, Generation generation, RetryContext retry) {
    List<GenerationEvent> events = new ArrayList<>();
    engine.submit(new Job.Generate(generation, events::add), retry);
    return events;
  }

  static void drain(Engine engine) {
    for (int steps = 0; engine.work(); steps++) {
      assertThat(steps).isLessThan(100_000);
    }
  }

  /** Its attempt is named after its prompt. */
  static Generation generation(int[] prompt, int maxTokens) {
    AttemptId attempt = new AttemptId("test-" + Arrays.hashCode(prompt), 0);
    return new Generation(
        attempt, prompt, maxTokens, new int[0], new Sampling(1, 0, 1, 42, 0), null);
  }

  static int[] prompt(int seed, int length) {
    return new Random(seed).ints(length, 0, HashingBackend.VOCABULARY).toArray();
  }

  static List<Token> tokens(List<GenerationEvent> events) {
    return TinyEngine.only(Token.class, events);
  }

  static Failure failure(List<GenerationEvent> events) {
    assertThat(events).hasSize(1);
    return ((Failed) events.getFirst()).cause();
  }

  /**
   * Has the lender make the next token, and goes on. {@code copy} gets lent and reserved blocks.
   */
  static List<Token> handOff(
      Engine lender,
      Engine receiver,
      Generation generation,
      RetryContext retry,
      BiConsumer<BlockRun, BlockRun> copy) {
    List<GenerationEvent> events = new ArrayList<>();
    List<BlockRun> reserved = new ArrayList<>();
    Ticket received =
        receiver.submit(new Job.Receive(generation, events::add, reserved::addAll), retry);
    receiver.work();
    Ticket lent =
        lender.submit(
            new Job.Prefill(
                generation, events::add, run -> copy.accept(run, reserved.get(run.group()))),
            retry);
    drain(lender);
    lent.release();
    received.resume(tokens(events).getFirst().id());
    drain(receiver);
    return tokens(events);
  }
}
