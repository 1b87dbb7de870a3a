package dev.baton.engine;

import dev.baton.engine.backend.Backend;
import dev.baton.engine.backend.KvLayout;
import dev.baton.engine.backend.KvRegion;
import dev.baton.engine.backend.PendingLogits;
import dev.baton.engine.backend.Samples;
import dev.baton.engine.backend.Slice;
import dev.baton.engine.draft.Speculation;
import dev.baton.model.Vocabulary;
import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.LatencyLimits;
import dev.baton.protocol.Origin;
import dev.baton.protocol.cost.PassShape;
import dev.baton.protocol.cost.StepTimes;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/** A calibrated engine whose passes compute nothing but take their time. Every token is 0. */
final class PacedNode implements Backend {
  static final int MAX_ROWS = 4096;

  /** When its tokens came, in milliseconds. */
  record Answer(double submitted, List<Double> tokens) {
    boolean hasBegun() {
      return !tokens.isEmpty();
    }

    double ttft() {
      return tokens.getFirst() - submitted;
    }

    List<Double> gaps() {
      return IntStream.range(1, tokens.size())
          .mapToObj(i -> tokens.get(i) - tokens.get(i - 1))
          .toList();
    }
  }

  final List<PassShape> passes = new ArrayList<>();
  final Engine engine;
  private final StepTimes times;
  private final KvLayout layout;
  private long nanos;
  private int requests;

  PacedNode(StepTimes times) {
    this(times, 16_384, null);
  }

  PacedNode(StepTimes times, int blocks, Speculation speculation) {
    this.times = times;
    layout = new KvLayout("none", 64, 1, blocks);
    EngineLimits limits =
        new EngineLimits(1000, MAX_ROWS, 512, 64 * blocks, 1024, 8 << 20, Duration.ofMinutes(2));
    engine =
        new Engine(
            this,
            speculation,
            Vocabulary.EMPTY,
            limits,
            Runnable::run,
            () -> Instant.EPOCH.plusNanos(nanos));
    engine.startFrom(times);
  }

  double millis() {
    return nanos / 1e6;
  }

  Answer submit(int promptTokens, int maxTokens, LatencyLimits limits) {
    requests++;
    return submit(
        Jobs.prompt(requests, promptTokens), maxTokens, new Origin("r" + requests, 0, limits));
  }

  Answer submit(int[] prompt, int maxTokens, Origin origin) {
    Answer answer = new Answer(millis(), new ArrayList<>());
    Job job =
        new Job.Generate(
            Jobs.generation(prompt, maxTokens),
            event -> {
              if (event instanceof GenerationEvent.Token) {
                answer.tokens().add(millis());
              }
            });
    engine.submit(job, RetryContext.NONE, origin);
    return answer;
  }

  /** So many that have had their first token. */
  List<Answer> streams(int count, int maxTokens, LatencyLimits limits) {
    List<Answer> streams =
        IntStream.range(0, count).mapToObj(_ -> submit(8, maxTokens, limits)).toList();
    workUntil(streams.getLast()::hasBegun);
    return streams;
  }

  void workUntil(BooleanSupplier done) {
    while (!done.getAsBoolean()) {
      if (!engine.work()) {
        throw new AssertionError("the engine is idle");
      }
    }
  }

  @Override
  public PendingLogits forward(List<Slice> batch) {
    PassShape shape = Slice.shapeOf(batch);
    passes.add(shape);
    nanos += times.pass(shape).toNanos();
    return _ -> () -> new Samples(new int[shape.draws()]);
  }

  @Override
  public KvLayout layout() {
    return layout;
  }

  @Override
  public List<KvRegion> regions() {
    return List.of();
  }

  @Override
  public void readLogits(int row, float[] target) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void close() {}
}
