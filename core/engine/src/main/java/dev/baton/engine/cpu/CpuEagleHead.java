package dev.baton.engine.cpu;

import static java.util.Objects.requireNonNull;

import dev.baton.device.Device;
import dev.baton.device.Stream;
import dev.baton.device.host.HugePages;
import dev.baton.engine.backend.BackendSettings;
import dev.baton.engine.backend.KvLayout;
import dev.baton.engine.backend.KvRegion;
import dev.baton.engine.backend.Slice;
import dev.baton.engine.draft.EagleHead;
import dev.baton.engine.draft.Progress;
import dev.baton.engine.stage.Layers;
import dev.baton.model.HeadWeights;
import dev.baton.model.block.Model;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** An EAGLE-3 head on the CPU. A block's state is the layer's KV and then one feature. */
public final class CpuEagleHead implements EagleHead {
  private final Scratch scratch;
  private final KvPool pool;
  private final EagleFeatures features;
  private final Stream stream;
  private final CpuStage stage;
  private final KvLayout layout;
  private final Matrix logits;
  private final Sampler sampler;
  private final long noFeature;

  /** Loads the weights, which stay the caller's. */
  public CpuEagleHead(
      HeadWeights weights, CpuBackend model, Device host, BackendSettings settings) {
    weights.loadInto(HugePages::allocate);
    Model head = weights.model();
    WarmUp.once(head, host);
    layout =
        KvPool.layout(
            head.cacheGroups(), settings.withOneTable(model.layout().blocks()), host.totalBytes());
    pool = new KvPool(host, layout, 0, head.cacheGroups().getFirst(), 4L * head.hiddenSize());
    scratch = new Scratch(host);
    stream = host.newStream();
    features = new EagleFeatures(weights, settings.maxBatchTokens(), model.workers(), scratch);
    Workspace space = new Workspace(model.workers(), scratch);
    stage = new CpuStage(head, Layers.all(1), List.of(pool), settings, stream, space);
    int vocabSize = weights.config().draftVocabSize();
    logits = scratch.untouched(Round.MAX_ROWS, vocabSize);
    sampler = new Sampler(vocabSize, scratch.untouched(1, vocabSize).address());
    noFeature = scratch.zeroed(1, head.hiddenSize()).address();
    model.tap(features);
  }

  @Override
  public int maxRows() {
    return Round.MAX_ROWS;
  }

  @Override
  public void store(List<Progress> batch) {
    Progress last = batch.getLast();
    Matrix fused = features.fuse(last.firstRow() + last.kept().length());
    List<Slice> entries = new ArrayList<>();
    for (Progress progress : batch) {
      Slice kept = progress.kept();
      for (int at = kept.from(), row = progress.firstRow(); at < kept.to(); at++, row++) {
        if (entries.size() == Round.MAX_ROWS) {
          stage.store(entries, entries.size());
          entries.clear();
        }
        setFeature(entries.size(), featureBefore(at, kept.table(0)));
        entries.add(new Slice(kept.tokens(), at, at + 1, kept.table(0), null));
        Raw.copy(fused.row(row), featureBefore(at + 1, kept.table(0)), fused.columns());
      }
    }
    stage.store(entries, entries.size());
  }

  @Override
  public int[] predict(List<Slice> entries, boolean chained) {
    for (int row = 0; !chained && row < entries.size(); row++) {
      setFeature(row, featureBefore(entries.get(row).from(), entries.get(row).table(0)));
    }
    stage.queue(entries, 0, entries.size());
    stage.logits(logits);
    int[] picks = new int[entries.size()];
    Arrays.setAll(
        picks, row -> sampler.pick(logits.row(row), requireNonNull(entries.get(row).draw())));
    return picks;
  }

  @Override
  public void readLogits(int row, float[] target) {
    MemorySegment.copy(
        Raw.MEMORY, ValueLayout.JAVA_FLOAT, logits.row(row), target, 0, logits.columns());
  }

  @Override
  public List<KvRegion> regions() {
    return List.of(pool.region("the EAGLE-3 head"));
  }

  @Override
  public void close() {
    stream.close();
    scratch.close();
    pool.close();
  }

  private void setFeature(int row, long feature) {
    Raw.copy(feature, stage.residual().row(row), stage.residual().columns());
  }

  /** Right only while the position before is the last computed in its block. */
  private long featureBefore(int position, int[] blocks) {
    if (position == 0) {
      return noFeature;
    }
    return pool.extra(
        Objects.checkIndex(blocks[(position - 1) / layout.blockSize()], layout.blocks()));
  }
}
