package dev.baton.engine.gpu;

import dev.baton.device.Gpu;
import dev.baton.device.Precision;
import dev.baton.engine.backend.BackendSettings;
import dev.baton.engine.gpu.Slab.Span;
import dev.baton.engine.stage.Layers;
import dev.baton.engine.stage.Placement;
import dev.baton.model.HeadWeights;
import dev.baton.model.Tensor;
import dev.baton.model.block.Linear;
import java.util.List;
import java.util.Map;

/**
 * The plan of an EAGLE-3 head's stage, with what its features need beside it.
 *
 * @param states for each row of the model's pass, its three tapped rows, 16-bit
 * @param features what {@code fuse} makes of those, f32
 */
record EagleLayout(
    StagePlan plan, int blockSize, Projection fuse, Span states, Span features, Span moves) {

  /** {@code borrowed} has the tables that the model holds on the GPU. */
  static EagleLayout of(
      HeadWeights head,
      Gpu gpu,
      Precision precision,
      BackendSettings settings,
      Map<Tensor, Span> borrowed) {
    Placement whole = new Placement(gpu, Layers.all(head.model().layers().size()));
    StagePlan plan = new StagePlan(head.model(), whole, precision, settings, borrowed);
    Projection fuse = plan.weights().stack(List.of(new Linear(head.fuse())));
    Slab scratch = plan.memory().scratch();
    long rows = settings.maxBatchTokens();
    return new EagleLayout(
        plan,
        settings.blockSize(),
        fuse,
        scratch.reserve(rows * fuse.inputs() * precision.bytes()),
        scratch.reserve(rows * plan.memory().residualRowBytes()),
        scratch.reserve(FeatureMoves.maxBytes(settings)));
  }

  /** A feature is a row of the head's residual stream. */
  long featureBytes() {
    return plan.memory().residualRowBytes();
  }
}
