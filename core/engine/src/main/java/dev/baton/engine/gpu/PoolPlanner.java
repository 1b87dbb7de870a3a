package dev.baton.engine.gpu;

import dev.baton.device.Gpu;
import dev.baton.engine.backend.BackendSettings;
import dev.baton.engine.backend.KvGroup;
import dev.baton.engine.backend.PoolSizes;
import dev.baton.model.block.Model;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Sizes the pools of a model whose stages may lie on several cards. */
final class PoolPlanner {
  private PoolPlanner() {}

  /** All stages have the same blocks, so the card with the least room for them decides. */
  static List<KvGroup> fit(Model model, List<StagePlan> plans, BackendSettings settings) {
    List<KvGroup> least =
        plans.stream().collect(Collectors.groupingBy(StagePlan::gpu)).values().stream()
            .map(onOneCard -> budget(onOneCard).pools(settings))
            .reduce(PoolSizes::lesser)
            .orElseThrow();
    List<KvGroup> whole = KvGroup.allUnsized(model.cacheGroups(), settings.blockSize());
    return IntStream.range(0, whole.size())
        .mapToObj(group -> whole.get(group).withBlocks(least.get(group).blocks()))
        .toList();
  }

  private static MemoryBudget budget(List<StagePlan> plans) {
    Gpu gpu = plans.getFirst().gpu();
    return new MemoryBudget(
        gpu.totalBytes(),
        gpu.freeBytes(),
        plans.stream().mapToLong(plan -> plan.memory().bytes()).sum(),
        plans.stream()
            .map(plan -> plan.cache().unsized())
            .reduce(PoolPlanner::joined)
            .orElseThrow());
  }

  /** The groups of two stages together. */
  private static List<KvGroup> joined(List<KvGroup> one, List<KvGroup> other) {
    return IntStream.range(0, one.size())
        .mapToObj(i ->
            KvGroup.unsized(
                one.get(i).window(), one.get(i).blockBytes() + other.get(i).blockBytes()))
        .toList();
  }
}
