package dev.baton.bench.engine;

import dev.baton.bench.Report;
import dev.baton.device.DeviceKind;
import dev.baton.device.Gpu;
import dev.baton.engine.EngineLimits;
import dev.baton.engine.backend.Backend;
import dev.baton.engine.cost.KvNoise;
import dev.baton.engine.draft.DraftRequest;
import dev.baton.engine.draft.Drafter;
import dev.baton.engine.draft.Speculation;
import dev.baton.model.ModelFolder;
import dev.baton.model.Vocabulary;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.DoubleStream;

/** How long steps and prompts take on an engine that is set up as a node's is by default. */
public final class LatencyBench {
  private static final int CONTEXT = 1024;
  private static final int SHORTEST_CONTEXT = 128;
  private static final int LONG_CONTEXT = 100_000;
  private static final int LARGEST_BATCH = 512;
  private static final int PROMPT_ROUNDS = 3;
  private static final int GUESSES = 4;

  /** How far a sequence grows past the context that names its steps. */
  private static final int GROWTH = TimedEngine.STEPS - TimedEngine.MIDDLE_STEP + 2;

  private final List<Report.Row> rows = new ArrayList<>();
  private final Backend backend;
  private final EngineLimits limits;
  private final Consumer<String> notices;
  private final TimedEngine engine;

  LatencyBench(Backend backend, EngineLimits limits, Consumer<String> notices) {
    this.backend = backend;
    this.limits = limits;
    this.notices = notices;
    engine = new TimedEngine(backend, null, Vocabulary.EMPTY, limits);
  }

  /** Runs on the first device of the kind. {@code notices} hears of each case that is left out. */
  public static Report run(
      ModelFolder model, DeviceKind kind, int threads, Consumer<String> notices)
      throws IOException {
    int sequences = kind == DeviceKind.CPU ? 1 : LARGEST_BATCH;
    return LoadedModel.during(
        model,
        kind,
        threads,
        sequences,
        LONG_CONTEXT + CONTEXT,
        loaded -> {
          List<Report.Row> rows =
              new LatencyBench(loaded.backend(), loaded.limits(), notices).measure();
          if (loaded.device() instanceof Gpu gpu) {
            rows.addAll(SamplerBench.run(gpu));
          } else {
            notices.accept("Left out top-k: it is measured only on a GPU");
          }
          return new Report(
              "Latency: %s on %s, prompts in chunks of %d"
                  .formatted(
                      model.config().architecture(),
                      loaded.device().name(),
                      loaded.limits().maxBatchTokens()),
              rows);
        });
  }

  /** The largest batch is first, since it warms the JVM soonest. */
  List<Report.Row> measure() {
    KvNoise.fill(backend.regions());
    measureSteps(LARGEST_BATCH, contextFor(LARGEST_BATCH));
    measureSteps(128, contextFor(128));
    measureSteps(32, contextFor(32));
    measureSteps(1, LONG_CONTEXT);
    measureSteps(1, CONTEXT);
    measurePrefill(4096);
    measurePrefill(16_384);
    measureVerifying();
    return rows;
  }

  /** It is halved until the batch fits the pool. */
  private int contextFor(int batch) {
    int context = CONTEXT;
    while (context > SHORTEST_CONTEXT && engine.obstacle(batch, context + GROWTH).isPresent()) {
      context /= 2;
    }
    return context;
  }

  private void measureSteps(int batch, int context) {
    String name = "decode step, batch %d, context %d".formatted(batch, context);
    if (fits(name, batch, context + GROWTH)) {
      rows.addFirst(Report.Row.median(name, engine.stepMillis(batch, context), "ms"));
    }
  }

  private void measurePrefill(int tokens) {
    String name = "prefill of " + tokens + " tokens";
    if (fits(name, 1, tokens)) {
      engine.millis(engine.plain(tokens, 1));
      double[] millis =
          DoubleStream.generate(() -> engine.millis(engine.plain(tokens, 1)))
              .limit(PROMPT_ROUNDS)
              .toArray();
      rows.add(Report.Row.median(name, millis, "ms"));
    }
  }

  private void measureVerifying() {
    String name = "step that verifies " + GUESSES + " drafts, batch 1";
    if (fits(name, 1, CONTEXT + TimedEngine.STEPS * (1 + GUESSES))) {
      // Guesses that are said to cost nothing are always wished for, however few are right.
      Speculation free = new Speculation(new Echo(), 0, 0);
      TimedEngine guessing = new TimedEngine(backend, free, Vocabulary.EMPTY, limits);
      rows.add(Report.Row.median(name, guessing.stepMillis(1, CONTEXT), "ms"));
    }
  }

  private boolean fits(String name, int sequences, int tokens) {
    Optional<String> obstacle = engine.obstacle(sequences, tokens);
    obstacle.ifPresent(reason -> notices.accept("Left out " + name + ": " + reason));
    return obstacle.isEmpty();
  }

  /** Guesses that the text repeats its end. Verifying takes as long whether or not it does. */
  private static final class Echo implements Drafter {
    @Override
    public int[] draft(List<DraftRequest> wishes) {
      return wishes.stream().mapToInt(Echo::guess).toArray();
    }

    private static int guess(DraftRequest wish) {
      int count = Math.min(GUESSES, wish.count());
      System.arraycopy(wish.tokens(), wish.length() - count, wish.tokens(), wish.length(), count);
      return count;
    }
  }
}
