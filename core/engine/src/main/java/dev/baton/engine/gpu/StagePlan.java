package dev.baton.engine.gpu;

import dev.baton.device.Gpu;
import dev.baton.device.Multiplier;
import dev.baton.device.Precision;
import dev.baton.engine.backend.BackendSettings;
import dev.baton.engine.gpu.Slab.Span;
import dev.baton.engine.gpu.sampling.GpuSampler;
import dev.baton.engine.stage.Layers;
import dev.baton.engine.stage.Placement;
import dev.baton.model.DType;
import dev.baton.model.ModelConfig;
import dev.baton.model.Weights;
import org.jspecify.annotations.Nullable;

/**
 * A stage whose kernels are compiled and whose memory is laid out but not yet taken.
 *
 * @param shape of the stage's layers alone
 * @param outputs where the last of several stages collects the residual streams of a batch's
 *     micro-batches, so that the head runs once; null in any other
 * @param sampler null in any stage but the last
 */
record StagePlan(
    Gpu gpu,
    Layers layers,
    Shape shape,
    Slab slab,
    Uploads uploads,
    GpuWeights weights,
    Scratch scratch,
    @Nullable Span outputs,
    KernelChoice kernels,
    AttentionPlanner planner,
    Multiplier multiplier,
    @Nullable GpuSampler sampler) {

  static StagePlan of(
      ModelConfig config,
      Weights weights,
      Placement placement,
      BackendSettings settings,
      Resources owned) {
    Gpu gpu = (Gpu) placement.device();
    Layers layers = placement.layers();
    Shape shape = shapeOf(config, weights, layers, settings.blockSize());
    Slab slab = new Slab();
    Uploads uploads = new Uploads(slab);
    GpuWeights placed = GpuWeights.place(config, weights, layers, shape.precision(), uploads);
    KernelChoice kernels = owned.add(KernelChoice.of(gpu, shape));
    AttentionPlanner planner =
        new AttentionPlanner(shape, gpu.processors(), kernels.attention().kinds());
    Scratch scratch = Scratch.reserve(slab, planner, settings);
    Span outputs =
        layers.areLast() && !layers.areFirst()
            ? slab.reserve((long) settings.maxBatchTokens() * shape.hidden() * Float.BYTES)
            : null;

    Multiplier multiplier = owned.add(gpu.newMultiplier());
    GpuSampler sampler =
        layers.areLast()
            ? owned.add(new GpuSampler(gpu, shape.vocabulary(), settings.maxSequences()))
            : null;
    return new StagePlan(
        gpu,
        layers,
        shape,
        slab,
        uploads,
        placed,
        scratch,
        outputs,
        kernels,
        planner,
        multiplier,
        sampler);
  }

  private static Shape shapeOf(ModelConfig config, Weights weights, Layers layers, int blockSize) {
    DType stored = weights.layers().getFirst().query().weight().type();
    Precision precision = stored == DType.F16 ? Precision.F16 : Precision.BF16;
    return Shape.of(config, precision, layers.count(), blockSize);
  }
}
