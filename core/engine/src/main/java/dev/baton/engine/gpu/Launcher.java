package dev.baton.engine.gpu;

import dev.baton.device.Stream;
import dev.baton.engine.gpu.experts.ExpertShape;
import dev.baton.engine.gpu.experts.GpuExperts;
import java.util.List;
import java.util.Map;

/**
 * What steps are queued with. It exists only once a stage has its kernels and its memory.
 *
 * @param attention one for each of the stage's {@link AttentionGroup}s
 */
record Launcher(
    Stream stream,
    Products products,
    RowKernels rows,
    List<AttentionKernels> attention,
    Map<ExpertShape, GpuExperts> experts,
    ResidualTap tap) {

  Launcher with(ResidualTap other) {
    return new Launcher(stream, products, rows, attention, experts, other);
  }
}
