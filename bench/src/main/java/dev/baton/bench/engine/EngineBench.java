package dev.baton.bench.engine;

import dev.baton.bench.Report;
import dev.baton.device.Device;
import dev.baton.device.DeviceKind;
import dev.baton.device.Devices;
import dev.baton.engine.Backends;
import dev.baton.engine.backend.Backend;
import dev.baton.engine.backend.BackendSettings;
import dev.baton.engine.backend.SamplingParams;
import dev.baton.engine.backend.Slice;
import dev.baton.engine.cost.StraightTables;
import dev.baton.model.ModelConfig;
import dev.baton.model.ModelFolder;
import dev.baton.model.Weights;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;

/** Tokens per second through a back end, in the workloads of llama-bench's tg128 and pp512. */
public final class EngineBench {
  private static final int DECODE_TOKENS = 128;
  private static final int PREFILL_TOKENS = 512;
  private static final int BATCH = 8;
  private static final int BLOCK_SIZE = 64;
  private static final int BLOCKS_PER_SEQUENCE = DECODE_TOKENS / BLOCK_SIZE;
  private static final int REPEATS = 5;

  private final SplittableRandom random = new SplittableRandom(0);
  private final Backend backend;
  private final int vocabSize;

  private EngineBench(Backend backend, int vocabSize) {
    this.backend = backend;
    this.vocabSize = vocabSize;
  }

  /** Runs on the first device of the kind. {@code threads} matters only on the CPU. */
  public static Report run(ModelFolder model, DeviceKind kind, int threads) {
    ModelConfig config = model.config();
    BackendSettings settings =
        new BackendSettings(
            BLOCK_SIZE,
            BATCH * BLOCKS_PER_SEQUENCE,
            0.9,
            PREFILL_TOKENS,
            BATCH,
            PREFILL_TOKENS,
            threads);
    try (Weights weights = model.mapWeights();
        Device device = Devices.open(kind, 0);
        Backend backend = Backends.open(weights, device, settings)) {
      EngineBench bench = new EngineBench(backend, config.vocabSize());
      String title =
          String.format(
              Locale.ROOT,
              "Engine: %s, %,d MiB of %s weights, on %s%s",
              config.architecture(),
              weights.bytes() >> 20,
              weights.model().head().type().name().toLowerCase(Locale.ROOT),
              device.name(),
              kind == DeviceKind.CPU ? ", threads: " + threads : "");
      return new Report(
          title,
          List.of(
              measure("decode, batch 1", DECODE_TOKENS, () -> bench.decode(1)),
              measure("decode, batch " + BATCH, BATCH * DECODE_TOKENS, () -> bench.decode(BATCH)),
              measure("prefill, " + PREFILL_TOKENS + " tokens", PREFILL_TOKENS, bench::prefill)));
    }
  }

  private static Report.Row measure(String name, int tokens, Runnable workload) {
    workload.run();
    double[] rates = new double[REPEATS];
    for (int i = 0; i < REPEATS; i++) {
      long start = System.nanoTime();
      workload.run();
      rates[i] = tokens * 1e9 / (System.nanoTime() - start);
    }
    Arrays.sort(rates);
    String note =
        String.format(
            Locale.ROOT, "median of %d, from %.1f to %.1f", REPEATS, rates[0], rates[REPEATS - 1]);
    return new Report.Row(name, rates[REPEATS / 2], "tokens/s", note);
  }

  /** From an empty context. Each token is drawn at temperature 1 and fed back. */
  private void decode(int sequences) {
    int[][] tokens = new int[sequences][];
    int[][][] tables = new int[sequences][][];
    Arrays.setAll(tokens, _ -> random.ints(DECODE_TOKENS + 1, 0, vocabSize).toArray());
    Arrays.setAll(tables, i -> StraightTables.of(backend.layout(), i, DECODE_TOKENS));
    for (int position = 0; position < DECODE_TOKENS; position++) {
      List<Slice> batch = new ArrayList<>();
      for (int i = 0; i < sequences; i++) {
        batch.add(
            new Slice(
                tokens[i],
                position,
                position + 1,
                tables[i],
                new SamplingParams(1, 0, 1, random.nextDouble())));
      }
      int[] drawn = backend.run(batch);
      for (int i = 0; i < sequences; i++) {
        tokens[i][position + 1] = drawn[i];
      }
    }
  }

  private void prefill() {
    int[] tokens = random.ints(PREFILL_TOKENS, 0, vocabSize).toArray();
    int[][] tables = StraightTables.of(backend.layout(), 0, PREFILL_TOKENS);
    backend.run(List.of(new Slice(tokens, 0, PREFILL_TOKENS, tables, SamplingParams.GREEDY)));
  }
}
