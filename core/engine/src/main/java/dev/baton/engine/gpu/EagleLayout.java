package dev.baton.engine.gpu;

import dev.baton.device.Gpu;
import dev.baton.device.Precision;
import dev.baton.engine.backend.BackendSettings;
import dev.baton.engine.gpu.GpuWeights.Projection;
import dev.baton.engine.gpu.Slab.Span;
import dev.baton.engine.gpu.sampling.GpuSampler;
import dev.baton.engine.stage.Layers;
import dev.baton.model.HeadWeights;
import dev.baton.model.Linear;
import dev.baton.model.ModelConfig;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * An EAGLE-3 head's weights and scratch, laid out in a slab that is not yet allocated.
 *
 * @param planner for a shape with the model's vocabulary, which the head's tokens come from
 * @param weights with no embedding if the head borrows the model's
 * @param states for each row of the model's pass, its three tapped rows, 16-bit
 * @param features what {@code fuse} makes of those, f32
 * @param pairs for each entry, what its attention projects, 16-bit
 */
record EagleLayout(
    AttentionPlanner planner,
    Slab slab,
    Uploads uploads,
    GpuWeights weights,
    Projection fuse,
    Span featureNorm,
    Scratch scratch,
    Span states,
    Span features,
    Span pairs,
    Span moves) {

  static EagleLayout of(
      HeadWeights head, Precision precision, BackendSettings settings, int processors) {
    ModelConfig config = head.config().shape();
    Shape shape = Shape.of(config, precision, 1, settings.blockSize());
    // Position 0 has no entry, and only general tiles can skip it.
    AttentionPlanner planner =
        new AttentionPlanner(shape, processors, Set.of(Tile.Kind.GENERAL), 1);
    Slab slab = new Slab();
    Uploads uploads = new Uploads(slab);
    GpuWeights.Placer placer = new GpuWeights.Placer(precision, uploads);
    GpuWeights weights =
        new GpuWeights(
            head.ownsEmbedding() ? uploads.place(precision, List.of(head.embedding())) : null,
            List.of(placer.fuse(head.layer())),
            placer.vector(head.finalNorm()),
            placer.stack(new Linear(head.output(), null)),
            config.normEpsilon(),
            placer.frequencies(config),
            config.rope().attentionFactor());
    long rows = settings.maxBatchTokens();
    return new EagleLayout(
        planner,
        slab,
        uploads,
        weights,
        placer.stack(new Linear(head.fuse(), null)),
        placer.vector(head.featureNorm()),
        Scratch.reserve(slab, planner, settings),
        slab.reserve(rows * head.fuse().columns() * precision.bytes()),
        slab.reserve(rows * shape.hidden() * Float.BYTES),
        slab.reserve(rows * 2 * shape.hidden() * precision.bytes()),
        slab.reserve(FeatureMoves.maxBytes(settings)));
  }

  /** Compiles the kernels of a stage that has the head's one layer. */
  StagePlan plan(Gpu gpu, int maxRows, Resources owned) {
    return new StagePlan(
        gpu,
        Layers.all(1),
        shape(),
        slab,
        uploads,
        weights,
        scratch,
        null,
        owned.add(KernelChoice.of(gpu, shape())),
        planner,
        owned.add(gpu.newMultiplier()),
        owned.add(new GpuSampler(gpu, Objects.requireNonNull(weights.head()).outputs(), maxRows)));
  }

  Shape shape() {
    return planner.shape();
  }

  long featureBytes() {
    return (long) shape().hidden() * Float.BYTES;
  }

  DrafterMemory memory() {
    return new DrafterMemory(slab.bytes(), shape().blockBytes() + featureBytes());
  }
}
