package dev.baton.engine.gpu;

import static java.util.Objects.requireNonNull;

import dev.baton.device.Buffer;
import dev.baton.device.Gpu;
import dev.baton.device.HostBuffer;
import dev.baton.device.Precision;
import dev.baton.engine.backend.BackendSettings;
import dev.baton.engine.backend.KvRegion;
import dev.baton.engine.backend.Slice;
import dev.baton.engine.draft.EagleHead;
import dev.baton.engine.draft.Progress;
import dev.baton.model.HeadWeights;
import java.util.List;

/**
 * An EAGLE-3 head on its model's GPU, in the model's precision. Its layer is a stage of its own,
 * whose KV is one region; the blocks' features are another. The model's passes write only the
 * tapped states, and {@link #store} is done with those when it returns.
 */
public final class GpuEagleHead implements EagleHead {
  private final Resources owned = new Resources();
  private final int maxRows;
  private final EagleLayout layout;
  private final GpuStage stage;
  private final Buffer saved;
  private final EagleKernels kernels;
  private final FeatureMoves moves;

  /** The model is in one stage. The weights stay the caller's. */
  public GpuEagleHead(HeadWeights weights, GpuBackend model, BackendSettings settings) {
    GpuStage tapped = model.stages().getFirst();
    Gpu gpu = tapped.plan().gpu();
    int blocks = model.layout().blocks();
    maxRows = Math.min(settings.maxSequences(), settings.maxBatchTokens());
    layout = EagleLayout.of(weights, tapped.plan().shape().precision(), settings, gpu.processors());
    GpuWeights embedder = weights.ownsEmbedding() ? layout.weights() : tapped.plan().weights();
    try {
      StagePlan plan = layout.plan(gpu, maxRows, owned);
      saved = owned.add(gpu.allocate(blocks * layout.featureBytes()));
      HostBuffer staging = owned.add(gpu.allocateStaging(FeatureMoves.maxBytes(settings)));
      stage = new GpuStage(plan, blocks, settings, owned);
      kernels =
          new EagleKernels(
              plan.kernels().program(),
              weights.config(),
              layout,
              requireNonNull(embedder.embedding()));
      moves = new FeatureMoves(layout, saved, kernels, stage.stream(), staging.segment());
    } catch (RuntimeException e) {
      try (owned) {
        throw e;
      }
    }
    tapped.tap(kernels);
    owned.add(() -> tapped.tap(ResidualTap.NONE));
  }

  /** Takes no memory. Either precision gives the same sizes. */
  public static DrafterMemory memory(HeadWeights weights, Gpu gpu, BackendSettings settings) {
    return EagleLayout.of(weights, Precision.BF16, settings, gpu.processors()).memory();
  }

  @Override
  public int maxRows() {
    return maxRows;
  }

  @Override
  public void store(List<Progress> batch) {
    Batch entries = stage.send(batch.stream().map(Progress::kept).toList());
    int rows = batch.getLast().firstRow() + batch.getLast().kept().length();
    stage.pass().project(rows, layout.states(), layout.fuse(), Precision.F32, layout.features());
    moves.loadAndSave(batch);
    storeKv(entries);
    stage.stream().synchronize();
  }

  @Override
  public int[] predict(List<Slice> entries, boolean chained) {
    Batch input = stage.send(entries);
    if (!chained) {
      moves.load(entries);
    }
    storeKv(input);
    stage.pass().finishLayer(input, 0);
    return stage.draw(entries).finish();
  }

  @Override
  public void readLogits(int row, float[] target) {
    stage.readLogits(row, target);
  }

  @Override
  public List<KvRegion> regions() {
    return List.of(
        new KvRegion("the EAGLE-3 head", 0, stage.region().buffer(), stage.region().blockBytes()),
        new KvRegion("the EAGLE-3 head's features", 0, saved, layout.featureBytes()));
  }

  @Override
  public void close() {
    owned.close();
  }

  /** With one layer, keys and values need no attention. */
  private void storeKv(Batch entries) {
    kernels.pair(stage.stream(), entries);
    stage.pass().startLayer(entries, 0, layout.pairs());
  }
}
