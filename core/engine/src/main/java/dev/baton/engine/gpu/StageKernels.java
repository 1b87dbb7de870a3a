package dev.baton.engine.gpu;

import dev.baton.device.Gpu;
import dev.baton.device.Program;
import dev.baton.device.Stream;
import dev.baton.engine.gpu.experts.ExpertShape;
import dev.baton.engine.gpu.experts.GpuExperts;
import dev.baton.engine.gpu.sampling.GpuSampler;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The kernels and libraries that a plan calls for, compiled and loaded.
 *
 * @param attention one for each of the plan's {@link AttentionGroup}s
 * @param sampler null in any stage but the last
 */
record StageKernels(
    StagePlan plan,
    List<KernelChoice> attention,
    Map<ExpertShape, GpuExperts> experts,
    Program rows,
    Products products,
    @Nullable GpuSampler sampler) {

  static StageKernels load(StagePlan plan, Resources owned) {
    Gpu gpu = plan.gpu();
    StageMemory memory = plan.memory();
    List<KernelChoice> attention =
        plan.cache().attention().stream()
            .map(group -> owned.add(KernelChoice.of(gpu, group.shape())))
            .toList();
    // Attention's trial also vouches for the few tuned instructions that the row kernels use.
    boolean tuned = gpu.takesTunedKernels() && attention.stream().allMatch(KernelChoice::tuned);
    StagePlan.Head head = plan.head();
    return new StageKernels(
        plan,
        attention,
        plan.experts().stream()
            .collect(
                Collectors.toMap(shape -> shape, shape -> owned.add(new GpuExperts(gpu, shape)))),
        owned.add(gpu.compile(KernelSource.forRows(plan.precision(), memory.hidden(), tuned))),
        new Products(gpu, plan.precision(), owned),
        head == null
            ? null
            : owned.add(new GpuSampler(gpu, head.memory().vocabulary(), memory.maxDraws())));
  }

  /** The plan's memory is allocated. */
  Launcher on(Stream stream) {
    return new Launcher(
        stream,
        products,
        new RowKernels(rows, stream, plan.memory().residual()),
        attention.stream().map(KernelChoice::attention).toList(),
        experts,
        ResidualTap.NONE);
  }

  /** The weights are on the GPU, and no pass is under way. */
  void chooseProducts(Launcher on) {
    StageMemory memory = plan.memory();
    try (ProductDigests digests =
        new ProductDigests(plan.gpu(), rows, on.stream(), memory.maxRows())) {
      plan.forward().products().forEach(it -> products.choose(on, it, memory.maxRows(), digests));
      StagePlan.Head head = plan.head();
      if (head != null) {
        head.steps().products().forEach(it -> products.choose(on, it, memory.headRows(), digests));
      }
    }
  }

  boolean fellBack() {
    return attention.stream().anyMatch(choice -> choice.fallback() != null)
        || experts.values().stream().anyMatch(mixture -> mixture.fallback() != null)
        || products.fallback() != null
        || (sampler != null && sampler.fallback() != null);
  }
}
