package dev.baton.engine.cpu;

import static java.util.Objects.requireNonNull;

import dev.baton.device.Device;
import dev.baton.device.host.HugePages;
import dev.baton.engine.backend.BackendSettings;
import dev.baton.engine.backend.KvLayout;
import dev.baton.engine.backend.KvRegion;
import dev.baton.engine.backend.Slice;
import dev.baton.engine.draft.EagleHead;
import dev.baton.engine.draft.Progress;
import dev.baton.model.HeadWeights;
import dev.baton.model.ModelConfig;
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
  private final EagleLayer layer;
  private final Matrix logits;
  private final Sampler sampler;
  private final long featureBytes;
  private final long noFeature;

  /** Loads the weights, which stay the caller's. */
  public CpuEagleHead(
      HeadWeights weights, CpuBackend model, Device host, BackendSettings settings) {
    weights.loadInto(HugePages::allocate);
    WarmUp.once(weights.output().type(), host);
    ModelConfig config = weights.config().shape();
    featureBytes = 4L * config.hiddenSize();
    KvLayout kv = KvPool.layout(config, settings, host.totalBytes());
    KvLayout whole =
        new KvLayout(
            kv.type(), kv.blockSize(), kv.blockBytes() + featureBytes, model.layout().blocks());
    pool = new KvPool(config, host, whole, 1);
    scratch = new Scratch(host);
    features = new EagleFeatures(weights, settings.maxBatchTokens(), model.workers(), scratch);
    layer = new EagleLayer(weights, pool, settings.maxModelLength(), model.workers(), scratch);
    int vocabSize = weights.config().draftVocabSize();
    logits = scratch.untouched(Round.MAX_ROWS, vocabSize);
    sampler = new Sampler(vocabSize, scratch.untouched(1, vocabSize).address());
    noFeature = scratch.zeroed(1, config.hiddenSize()).address();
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
          layer.store(entries);
          entries.clear();
        }
        layer.setFeature(entries.size(), featureBefore(at, kept.table(0)));
        entries.add(new Slice(kept.tokens(), at, at + 1, kept.table(0), null));
        MemorySegment.copy(
            Raw.MEMORY,
            fused.row(row),
            Raw.MEMORY,
            featureBefore(at + 1, kept.table(0)),
            featureBytes);
      }
    }
    layer.store(entries);
  }

  @Override
  public int[] predict(List<Slice> entries, boolean chained) {
    for (int row = 0; !chained && row < entries.size(); row++) {
      layer.setFeature(row, featureBefore(entries.get(row).from(), entries.get(row).table(0)));
    }
    layer.predict(entries, logits);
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
    return List.of(new KvRegion("the EAGLE-3 head", 0, pool.buffer(), pool.layout().blockBytes()));
  }

  @Override
  public void close() {
    scratch.close();
    pool.close();
  }

  /** Right only while the position before is the last computed in its block. */
  private long featureBefore(int position, int[] blocks) {
    if (position == 0) {
      return noFeature;
    }
    KvLayout layout = pool.layout();
    int block = Objects.checkIndex(blocks[(position - 1) / layout.blockSize()], layout.blocks());
    return pool.buffer().address() + (block + 1) * layout.blockBytes() - featureBytes;
  }
}
