package dev.baton.bench.engine;

import dev.baton.bench.Report;
import dev.baton.device.Device;
import dev.baton.device.DeviceKind;
import dev.baton.engine.Backends;
import dev.baton.engine.backend.Backend;
import dev.baton.engine.backend.BackendSettings;
import dev.baton.engine.backend.KvLayout;
import dev.baton.engine.backend.SamplingParams;
import dev.baton.engine.backend.Slice;
import dev.baton.engine.cost.StraightTables;
import dev.baton.engine.stage.Layers;
import dev.baton.engine.stage.Placement;
import dev.baton.engine.stage.Split;
import dev.baton.model.ModelConfig;
import dev.baton.model.ModelFolder;
import dev.baton.model.Weights;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** What a split adds to the time of a step, against one stage on the first of its devices. */
public final class StagesBench {
  private static final int BLOCK_SIZE = 64;
  private static final int BATCH = 8;
  private static final int DECODE_STEPS = 32;

  /** Several micro-batches each. */
  private static final int CPU_PROMPT = 256;

  private static final int GPU_PROMPT = 2048;

  /** Steps that are timed together. */
  private record Workload(String name, List<List<Slice>> steps) {
    double millisecondsAStep(Backend backend) {
      long start = System.nanoTime();
      steps.forEach(backend::run);
      return (System.nanoTime() - start) / 1e6 / steps.size();
    }
  }

  private StagesBench() {}

  /** The first device must hold the whole model beside its stage. */
  public static Report run(
      ModelFolder model, DeviceKind kind, Split split, int threads, int rounds) {
    ModelConfig config = model.config();
    int prompt = Math.min(kind == DeviceKind.CPU ? CPU_PROMPT : GPU_PROMPT, config.maxPositions());
    int blocks = Math.max(BATCH, Math.ceilDiv(prompt, BLOCK_SIZE));
    BackendSettings settings =
        new BackendSettings(BLOCK_SIZE, blocks, 0.9, prompt, BATCH, prompt, threads);
    // Equal tokens would all go to the same experts.
    SplittableRandom random = new SplittableRandom(0);
    List<int[]> texts =
        Stream.generate(() -> random.ints(prompt, 0, config.vocabSize()).toArray())
            .limit(BATCH)
            .toList();
    List<Placement> stages = split.place(split.open(kind, 0), config.layers());
    Device first = stages.getFirst().device();
    try (Weights weights = model.mapWeights();
        Backend whole = Backends.open(weights, first, settings);
        Backend staged = Backends.open(weights, stages, settings)) {
      List<Report.Row> rows = new ArrayList<>();
      KvLayout layout = whole.layout();
      for (Workload work :
          List.of(
              decode(texts.subList(0, 1), layout),
              decode(texts, layout),
              prefill(texts.getFirst(), layout))) {
        rows.addAll(compare(work, whole, staged, rounds));
      }
      List<Layers> layers = stages.stream().map(Placement::layers).toList();
      return new Report(
          "Stages: %s as %s with %s, against one on %s"
              .formatted(config.architecture(), layers, split.devices(), first.name()),
          rows);
    } finally {
      Placement.devices(stages).forEach(Device::close);
    }
  }

  /** The two take turns, so that a change in the host's load falls on both. */
  private static List<Report.Row> compare(
      Workload work, Backend whole, Backend staged, int rounds) {
    work.millisecondsAStep(whole);
    work.millisecondsAStep(staged);
    double[] one = new double[rounds];
    double[] extra = new double[rounds];
    for (int round = 0; round < rounds; round++) {
      one[round] = work.millisecondsAStep(whole);
      extra[round] = 100 * (work.millisecondsAStep(staged) / one[round] - 1);
    }
    return List.of(
        Report.Row.median(work.name + ", one stage", one, "ms a step"),
        Report.Row.median(work.name + ", split", extra, "% more"));
  }

  /** From an empty context, with a block for each sequence. */
  private static Workload decode(List<int[]> texts, KvLayout layout) {
    List<List<Slice>> steps = new ArrayList<>();
    for (int position = 0; position < Math.min(DECODE_STEPS, texts.getFirst().length); position++) {
      List<Slice> batch = new ArrayList<>();
      for (int i = 0; i < texts.size(); i++) {
        int[][] tables = StraightTables.of(layout, i, DECODE_STEPS);
        batch.add(new Slice(texts.get(i), position, position + 1, tables, SamplingParams.GREEDY));
      }
      steps.add(batch);
    }
    return new Workload("decode, batch " + texts.size(), steps);
  }

  private static Workload prefill(int[] tokens, KvLayout layout) {
    Slice all =
        new Slice(
            tokens,
            0,
            tokens.length,
            StraightTables.of(layout, 0, tokens.length),
            SamplingParams.GREEDY);
    return new Workload("prefill, " + tokens.length + " tokens", List.of(List.of(all)));
  }
}
