package dev.baton.engine.gpu;

import dev.baton.device.Gpu;
import dev.baton.engine.gpu.AttentionPlanner.Run;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Attention over made-up queries and KV, to judge kernels by. It has cases for each kind of tile,
 * whole and split. Keys alternate between two blocks. All cases but one lie beyond the window, if
 * there is one.
 */
final class AttentionTrial {
  /** Values lie within 1, and the tuned kernels round their weights to bf16's 8 bits. */
  static final double TOLERANCE = 0.03;

  private final Gpu gpu;
  private final AttentionShape shape;
  private final List<Run> runs = new ArrayList<>();
  private final Run split;
  private final MadeUpAttention attention;
  private int tokens;

  /** The greatest difference between their outputs, or NaN if either has one. */
  static double distance(Gpu gpu, AttentionKernels judged, AttentionKernels twin) {
    AttentionTrial trial = new AttentionTrial(gpu, judged);
    float[] one = trial.run(judged);
    float[] other = trial.run(twin);
    return IntStream.range(0, one.length)
        .mapToDouble(i -> Math.abs(one[i] - other[i]))
        .max()
        .orElseThrow();
  }

  /** The greatest difference between its output and the host's, or NaN if it has one. */
  static double error(Gpu gpu, AttentionKernels judged) {
    AttentionTrial trial = new AttentionTrial(gpu, judged);
    return trial.attention.error(trial.runs, trial.run(judged));
  }

  private AttentionTrial(Gpu gpu, AttentionKernels judged) {
    this.gpu = gpu;
    shape = judged.shape();
    int window = shape.cache().window().orElse(0);
    int pastSegment = Segments.of(shape).end(window) + 10;
    add(20, 1);
    add(pastSegment, 1);
    split = add(pastSegment + 1, 1);
    add(window + 100, Math.ceilDiv(AttentionTuning.TILE_ROWS, shape.group()));
    if (judged.tuning() == AttentionTuning.HOPPER) {
      add(pastSegment + 360, Math.ceilDiv(200, shape.group())); // it goes round the ring
    }
    int positions = runs.stream().mapToInt(Run::to).max().orElseThrow();
    Noise noise = new Noise(shape.precision());
    attention =
        new MadeUpAttention(
            shape,
            noise.of(tokens * shape.qkvBytes()),
            List.of(noise.of(shape.layerBytes()), noise.of(shape.layerBytes())),
            IntStream.rangeClosed(1, Math.ceilDiv(positions, shape.blockSize()))
                .map(place -> place % 2)
                .toArray());
  }

  private Run add(int position, int length) {
    runs.add(new Run(tokens, position, position + length, 0));
    tokens += length;
    return runs.getLast();
  }

  private float[] run(AttentionKernels kernels) {
    AttentionPlanner planner = kernels.planner(gpu.processors());
    AttentionPlan plan = planner.emptyPlan();
    for (Run run : runs) {
      for (Tile tile : planner.tiles(run)) {
        if (run.equals(split)) {
          plan.split(run.kind(), tile, 1);
        } else {
          plan.add(run.kind(), tile);
        }
      }
    }
    return attention.run(gpu, kernels, plan);
  }
}
