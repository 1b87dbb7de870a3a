package dev.baton.engine.gpu;

import dev.baton.device.DeviceException;
import dev.baton.device.Gpu;
import dev.baton.engine.backend.Backend;
import dev.baton.engine.backend.BackendSettings;
import dev.baton.engine.backend.KvLayout;
import dev.baton.engine.backend.KvRegion;
import dev.baton.engine.backend.Lookahead;
import dev.baton.engine.backend.Slice;
import dev.baton.engine.stage.Pipeline;
import dev.baton.engine.stage.Placement;
import dev.baton.model.ModelConfig;
import dev.baton.model.Weights;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * A model on one GPU, or in stages on several. Products, activations and the KV cache are f16 for
 * f16 weights and otherwise bf16; sums, the residual stream and the logits are f32.
 */
public final class GpuBackend implements Backend, Lookahead {
  /** A pass of fewer rows waits for the weights, not for arithmetic, and is no faster if cut. */
  private static final int MICRO_BATCH_ROWS = 512;

  private final Resources owned = new Resources();
  private final KvLayout layout;
  private final List<GpuStage> stages;
  private final int rowsAtATime;
  private final Pipeline pipeline;

  /** How many picks the latest pass makes. */
  private int drawn;

  /**
   * Copies the weights to the GPUs. They and the GPUs stay the caller's.
   *
   * @throws DeviceException if a library is missing or the model does not fit
   */
  public GpuBackend(
      ModelConfig config, Weights weights, List<Placement> placements, BackendSettings settings) {
    this(config, weights, placements, settings, MICRO_BATCH_ROWS);
  }

  GpuBackend(
      ModelConfig config,
      Weights weights,
      List<Placement> placements,
      BackendSettings settings,
      int microBatchRows) {
    try {
      List<StagePlan> plans =
          placements.stream()
              .map(at -> StagePlan.of(config, weights, at, settings, owned))
              .toList();
      int blocks = blocksThatFit(plans, settings);
      stages = plans.stream().map(plan -> new GpuStage(plan, blocks, settings, owned)).toList();
      int rows = settings.maxBatchTokens();
      rowsAtATime = stages.size() == 1 ? rows : Math.min(rows, microBatchRows);
      pipeline = owned.add(new Pipeline(stages, rowsAtATime));
      String precision = plans.getFirst().shape().precision().name().toLowerCase(Locale.ROOT);
      layout =
          new KvLayout(
              precision + "/gpu/layer,kv,head,token,dim",
              settings.blockSize(),
              blockBytes(plans),
              blocks);
    } catch (RuntimeException e) {
      try {
        close();
      } catch (DeviceException alsoFailed) {
        e.addSuppressed(alsoFailed);
      }
      throw e;
    }
  }

  @Override
  public KvLayout layout() {
    return layout;
  }

  @Override
  public List<KvRegion> regions() {
    return stages.stream().map(GpuStage::region).toList();
  }

  @Override
  public int[] run(List<Slice> slices) {
    return start(slices).finish();
  }

  @Override
  public void warmUp() {
    stages.forEach(stage -> stage.warmUp(rowsAtATime));
  }

  /** With several stages the picks are on another device than the embeddings. */
  @Override
  public Optional<Lookahead> lookahead() {
    return stages.size() == 1 ? Optional.of(this) : Optional.empty();
  }

  @Override
  public Flight start(List<Slice> slices) {
    drawn = 0;
    if (slices.isEmpty()) {
      return () -> new int[0];
    }
    stages.getLast().check(slices);
    pipeline.queue(slices);
    return draw(slices);
  }

  @Override
  public Flight follow(List<Slice> slices, int[] picks) {
    if (stages.size() > 1
        || picks.length != slices.size()
        || slices.stream().anyMatch(slice -> slice.length() != 1)) {
      throw new IllegalArgumentException(
          "only a lone stage can follow a pass, with one position for each pick");
    }
    Arrays.stream(picks).forEach(pick -> Objects.checkIndex(pick, drawn));
    if (slices.isEmpty()) {
      return start(slices);
    }
    stages.getLast().check(slices);
    stages.getLast().follow(slices, picks);
    return draw(slices);
  }

  @Override
  public void readLogits(int row, float[] target) {
    stages.getLast().readLogits(Objects.checkIndex(row, drawn), target);
  }

  @Override
  public boolean kernelFallback() {
    return stages.stream().anyMatch(GpuStage::kernelFallback);
  }

  @Override
  public void close() {
    owned.close();
  }

  List<GpuStage> stages() {
    return stages;
  }

  private Flight draw(List<Slice> slices) {
    drawn = (int) slices.stream().filter(slice -> slice.draw() != null).count();
    return stages.getLast().draw(slices);
  }

  /** All stages have the same blocks, so the card with the least room for them decides. */
  private static int blocksThatFit(List<StagePlan> plans, BackendSettings settings) {
    return plans.stream().collect(Collectors.groupingBy(StagePlan::gpu)).values().stream()
        .mapToInt(onOneCard -> budget(onOneCard).blocks(settings))
        .min()
        .orElseThrow();
  }

  private static MemoryBudget budget(List<StagePlan> plans) {
    Gpu gpu = plans.getFirst().gpu();
    long modelBytes = plans.stream().mapToLong(plan -> plan.slab().bytes()).sum();
    return new MemoryBudget(gpu.totalBytes(), gpu.freeBytes(), modelBytes, blockBytes(plans));
  }

  private static long blockBytes(List<StagePlan> plans) {
    return plans.stream().mapToLong(plan -> plan.shape().blockBytes()).sum();
  }
}
