package dev.baton.bench.engine;

import dev.baton.bench.Report;
import dev.baton.device.Device;
import dev.baton.device.DeviceKind;
import dev.baton.device.Devices;
import dev.baton.device.Gpu;
import dev.baton.engine.Backends;
import dev.baton.engine.EngineLimits;
import dev.baton.engine.backend.Backend;
import dev.baton.engine.backend.BackendSettings;
import dev.baton.engine.backend.KvGroup;
import dev.baton.engine.draft.Drafter;
import dev.baton.engine.draft.Speculation;
import dev.baton.engine.draft.Wish;
import dev.baton.model.ModelConfig;
import dev.baton.model.ModelFolder;
import dev.baton.model.Weights;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;

/** How long steps and prompts take on an engine that is set up as a node's is by default. */
public final class LatencyBench {
  private static final int BLOCK_SIZE = 64;
  private static final int CONTEXT = 1024;
  private static final int LARGEST_BATCH = 128;
  private static final int LONGEST_PROMPT = 16_384;
  private static final int PROMPT_ROUNDS = 3;
  private static final int GUESSES = 4;

  /** More than a node's, so that the largest batch of a 60 GB model fits a card of 80 GB. */
  private static final double GPU_MEMORY_SHARE = 0.95;

  /** One token more than whole blocks, so that a cached prompt leaves only a step to compute. */
  private static final int DECODE_PROMPT = CONTEXT - TimedEngine.MIDDLE_STEP + 1;

  private final SplittableRandom random = new SplittableRandom(0);
  private final List<Report.Row> rows = new ArrayList<>();
  private final Backend backend;
  private final EngineLimits limits;
  private final Consumer<String> notices;

  LatencyBench(Backend backend, EngineLimits limits, Consumer<String> notices) {
    this.backend = backend;
    this.limits = limits;
    this.notices = notices;
  }

  /** Runs on the first device of the kind. {@code notices} hears of each case that is left out. */
  public static Report run(
      ModelFolder model, DeviceKind kind, int threads, Consumer<String> notices) {
    ModelConfig config = model.config();
    int chunk = BackendSettings.usualBatchTokens(kind);
    int longest = Math.min(config.maxPositions(), LONGEST_PROMPT + 1);
    int sequences = BackendSettings.usualSequences(kind);
    BackendSettings settings =
        new BackendSettings(
            BLOCK_SIZE,
            null,
            GPU_MEMORY_SHARE,
            chunk,
            sequences + Speculation.EXTRA_SLICES,
            longest,
            threads);
    try (Weights weights = model.mapWeights();
        Device device = Devices.open(kind, 0);
        Backend backend = Backends.open(weights, device, withinFreeMemory(settings, device))) {
      int length = Math.min(longest, backend.layout().longestSequence());
      EngineLimits limits =
          new EngineLimits(
              config.vocabSize(),
              chunk,
              sequences,
              length,
              sequences,
              Long.MAX_VALUE,
              Duration.ofHours(1));
      List<Report.Row> rows = new LatencyBench(backend, limits, notices).measure();
      if (device instanceof Gpu gpu) {
        rows.addAll(SamplerBench.run(gpu));
      } else {
        notices.accept("Left out top-k: it is measured only on a GPU");
      }
      return new Report(
          "Latency: %s on %s, steps at a context of %d, prompts in chunks of %d"
              .formatted(config.architecture(), device.name(), CONTEXT, chunk),
          rows);
    }
  }

  /** Another process may hold part of the card. */
  private static BackendSettings withinFreeMemory(BackendSettings settings, Device device) {
    return device instanceof Gpu gpu
        ? settings.withGpuMemoryShare(
            settings.gpuMemoryShare() * gpu.freeBytes() / gpu.totalBytes())
        : settings;
  }

  List<Report.Row> measure() {
    measureSteps();
    measurePrefill(4096);
    measurePrefill(LONGEST_PROMPT);
    return rows;
  }

  /** The largest batch is first. It warms the JVM, and leaves the others' prompts in the cache. */
  private void measureSteps() {
    List<int[]> prompts =
        Stream.generate(() -> prompt(DECODE_PROMPT)).limit(LARGEST_BATCH).toList();
    TimedEngine plain = new TimedEngine(backend, null, limits);
    for (int batch : List.of(LARGEST_BATCH, 32, 1)) {
      String name = "decode step, batch " + batch;
      if (fits(name, batch, DECODE_PROMPT + TimedEngine.STEPS)) {
        rows.addFirst(Report.Row.median(name, plain.stepMillis(prompts.subList(0, batch)), "ms"));
      }
    }
    String name = "step that verifies " + GUESSES + " drafts, batch 1";
    if (fits(name, 1, DECODE_PROMPT + TimedEngine.STEPS * (1 + GUESSES))) {
      // Guesses that are said to cost nothing are always wished for, however few are right.
      TimedEngine guessing = new TimedEngine(backend, new Speculation(new Echo(), 0, 0), limits);
      rows.add(Report.Row.median(name, guessing.stepMillis(prompts.subList(0, 1)), "ms"));
    }
  }

  private void measurePrefill(int tokens) {
    String name = "prefill of " + tokens + " tokens";
    if (fits(name, 1, tokens)) {
      TimedEngine engine = new TimedEngine(backend, null, limits);
      engine.prefillMillis(prompt(tokens));
      double[] millis =
          Stream.generate(() -> prompt(tokens))
              .limit(PROMPT_ROUNDS)
              .mapToDouble(engine::prefillMillis)
              .toArray();
      rows.add(Report.Row.median(name, millis, "ms"));
    }
  }

  private boolean fits(String name, int sequences, int tokens) {
    ToIntFunction<KvGroup> needed = pool -> sequences * pool.blocksHeld(tokens + 1, BLOCK_SIZE);
    KvGroup tooSmall =
        backend.layout().groups().stream()
            .filter(pool -> needed.applyAsInt(pool) > pool.blocks())
            .findFirst()
            .orElse(null);
    String obstacle;
    if (sequences > limits.maxSequences()) {
      obstacle = "a batch on this device has at most " + limits.maxSequences();
    } else if (tooSmall != null) {
      obstacle =
          "it needs %d KV blocks and the pool has %d"
              .formatted(needed.applyAsInt(tooSmall), tooSmall.blocks());
    } else if (tokens >= limits.maxModelLength()) {
      obstacle = "the model takes at most " + limits.maxModelLength() + " tokens";
    } else {
      return true;
    }
    notices.accept("Left out " + name + ": " + obstacle);
    return false;
  }

  private int[] prompt(int tokens) {
    return random.ints(tokens, 0, limits.vocabSize()).toArray();
  }

  /** Guesses that the text repeats its end. Verifying takes as long whether or not it does. */
  private static final class Echo implements Drafter {
    @Override
    public int[] draft(List<Wish> wishes) {
      return wishes.stream().mapToInt(Echo::guess).toArray();
    }

    private static int guess(Wish wish) {
      int count = Math.min(GUESSES, wish.count());
      System.arraycopy(wish.tokens(), wish.length() - count, wish.tokens(), wish.length(), count);
      return count;
    }
  }
}
