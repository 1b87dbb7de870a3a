package dev.baton.engine;

import dev.baton.device.host.HostDevice;
import dev.baton.engine.backend.Rig;
import dev.baton.protocol.Generation;
import dev.baton.protocol.GenerationEvent;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** An engine over a tiny real model, and a second copy of the model to ask for raw logits. */
final class TinyEngine implements AutoCloseable {
  static final int VOCABULARY = 400;

  private final Rig served = rig();
  private final Rig oracle = rig();
  final Engine engine;

  TinyEngine() {
    this(64);
  }

  TinyEngine(int maxBatchTokens) {
    EngineLimits limits =
        new EngineLimits(
            VOCABULARY, maxBatchTokens, Rig.MAX_SEQUENCES, 256, 64, 10_000, Duration.ofHours(1));
    engine = new Engine(served.backend(), limits, Runnable::run, () -> Instant.EPOCH);
  }

  List<GenerationEvent> submit(Generation generation) {
    List<GenerationEvent> events = new ArrayList<>();
    engine.submit(new Job.Generate(generation, events::add));
    return events;
  }

  List<GenerationEvent> run(Generation generation) {
    List<GenerationEvent> events = submit(generation);
    while (engine.work()) {}
    return events;
  }

  float[] logitsAfter(int[] tokens) {
    return oracle.alone(oracle.place(tokens));
  }

  static <T> List<T> only(Class<T> type, List<GenerationEvent> events) {
    return events.stream().filter(type::isInstance).map(type::cast).toList();
  }

  @Override
  public void close() {
    served.close();
    oracle.close();
  }

  private static Rig rig() {
    Path folder = Path.of(System.getProperty("baton.root"), "testdata/models/llama3");
    return new Rig(folder, new HostDevice(), 16, 1);
  }
}
