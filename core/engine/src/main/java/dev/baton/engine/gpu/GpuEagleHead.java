package dev.baton.engine.gpu;

import dev.baton.device.Buffer;
import dev.baton.device.Gpu;
import dev.baton.device.HostBuffer;
import dev.baton.device.Precision;
import dev.baton.engine.backend.BackendSettings;
import dev.baton.engine.backend.KvGroup;
import dev.baton.engine.backend.KvRegion;
import dev.baton.engine.backend.Slice;
import dev.baton.engine.draft.EagleHead;
import dev.baton.engine.draft.Progress;
import dev.baton.engine.gpu.Slab.Span;
import dev.baton.model.HeadWeights;
import dev.baton.model.Tensor;
import java.util.List;
import java.util.Map;

/**
 * An EAGLE-3 head on its model's GPU, in the model's precision. It is a stage of its own, whose KV
 * is one region; the blocks' features are another. The model's passes write only the tapped states,
 * and {@link #store} is done with those when it returns.
 */
public final class GpuEagleHead implements EagleHead {
  private final Resources owned = new Resources();
  private final EagleLayout layout;
  private final Gemm fuse;
  private final GpuStage stage;
  private final Buffer saved;
  private final FeatureMoves moves;

  /** The model is in one stage. The weights stay the caller's. */
  public GpuEagleHead(HeadWeights weights, GpuBackend model, BackendSettings settings) {
    GpuStage tapped = model.stages().getFirst();
    StagePlan host = tapped.kernels().plan();
    Gpu gpu = host.gpu();
    layout = EagleLayout.of(weights, gpu, host.precision(), settings, host.weights().tables());
    fuse = layout.fuse().into(layout.states(), Precision.F32, layout.features());
    layout.plan().forward().uses(fuse);
    KvGroup pool =
        new KvGroup(
            null, DrafterMemory.kvBytes(weights.model(), settings), model.layout().blocks());
    try {
      StageKernels loaded = StageKernels.load(layout.plan(), owned);
      saved = owned.add(gpu.allocate(pool.blocks() * layout.featureBytes()));
      HostBuffer staging = owned.add(gpu.allocateStaging(FeatureMoves.maxBytes(settings)));
      stage = new GpuStage(loaded, List.of(pool), settings, owned);
      EagleKernels kernels = new EagleKernels(loaded.rows(), weights.config().taps(), layout);
      moves = new FeatureMoves(layout, saved, kernels, stage.stream(), staging.segment());
      tapped.tap(kernels);
    } catch (RuntimeException e) {
      try (owned) {
        throw e;
      }
    }
    owned.add(() -> tapped.tap(ResidualTap.NONE));
  }

  /** Takes no memory. Either precision gives the same sizes. */
  public static DrafterMemory memory(HeadWeights weights, Gpu gpu, BackendSettings settings) {
    Map<Tensor, Span> borrowed =
        weights.ownsEmbedding() ? Map.of() : Map.of(weights.embedding(), new Slab().reserve(0));
    EagleLayout layout = EagleLayout.of(weights, gpu, Precision.BF16, settings, borrowed);
    return new DrafterMemory(
        layout.plan().memory().bytes(),
        DrafterMemory.kvBytes(weights.model(), settings) + layout.featureBytes());
  }

  @Override
  public int maxRows() {
    return layout.plan().memory().maxDraws();
  }

  @Override
  public void store(List<Progress> batch) {
    Batch entries = stage.send(batch.stream().map(Progress::kept).toList());
    fuse.queue(stage.launcher(), batch.getLast().firstRow() + batch.getLast().kept().length());
    moves.loadAndSave(batch);
    layout.plan().forward().queueStores(stage.launcher(), entries);
    stage.stream().synchronize();
  }

  @Override
  public int[] predict(List<Slice> entries, boolean chained) {
    stage.check(entries);
    if (!chained) {
      moves.load(entries);
    }
    stage.queue(entries, 0, entries.size());
    return stage
        .sampling()
        .queueHead(stage.gather(entries), List.of())
        .sample(List.of())
        .await()
        .tokens();
  }

  @Override
  public void readLogits(int row, float[] target) {
    stage.sampling().readLogits(row, target);
  }

  @Override
  public void warmUp() {
    stage.warmUp(maxRows());
  }

  @Override
  public List<KvRegion> regions() {
    KvRegion kv = stage.regions().getFirst();
    return List.of(
        new KvRegion("the EAGLE-3 head", 0, kv.buffer(), kv.blockBytes()),
        new KvRegion("the EAGLE-3 head's features", 0, saved, layout.featureBytes()));
  }

  @Override
  public void close() {
    owned.close();
  }
}
