package dev.baton.engine.cpu;

import static java.util.Objects.requireNonNull;

import dev.baton.device.Device;
import dev.baton.engine.backend.BackendSettings;
import dev.baton.engine.backend.KvLayout;
import dev.baton.engine.backend.KvRegion;
import dev.baton.engine.backend.Slice;
import dev.baton.engine.draft.Drafter;
import dev.baton.engine.draft.Progress;
import dev.baton.engine.draft.Wish;
import dev.baton.model.HeadConfig;
import dev.baton.model.HeadWeights;
import dev.baton.model.ModelConfig;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Gatherers;

/**
 * Guesses with an EAGLE-3 head.
 *
 * <p>The head pairs each position's feature with the <em>next</em> token. Kept at the feature's
 * position, a block's last entry would depend on a token after the block, which those who share the
 * block need not share. So an entry lies at its token's position, and each block ends with the
 * feature of its last computed position, for whichever token comes next.
 */
public final class EagleDrafter implements Drafter {
  private final HeadWeights weights;
  private final Scratch scratch;
  private final KvPool pool;
  private final EagleFeatures features;
  private final EagleLayer layer;
  private final Matrix logits;
  private final Sampler sampler;
  private final long featureBytes;
  private final long noFeature;

  /** It owns the weights, and must be told of every pass of the model from now on. */
  public EagleDrafter(
      HeadWeights weights, CpuBackend model, Device host, BackendSettings settings) {
    WarmUp.once(weights.output().type(), host);
    this.weights = weights;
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
  public int[] draft(List<Wish> wishes) {
    wishes.stream()
        .sorted(Comparator.comparingInt(Wish::count).reversed())
        .gather(Gatherers.windowFixed(Round.MAX_ROWS))
        .forEach(this::guess);
    return wishes.stream().mapToInt(Wish::count).toArray();
  }

  /** The model's own features replace the entries that guesses were made from. */
  @Override
  public void follow(List<Progress> batch) {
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
        layer.setFeature(entries.size(), featureBefore(at, kept.blocks()));
        entries.add(new Slice(kept.tokens(), at, at + 1, kept.blocks(), null));
        MemorySegment.copy(
            Raw.MEMORY,
            fused.row(row),
            Raw.MEMORY,
            featureBefore(at + 1, kept.blocks()),
            featureBytes);
      }
    }
    layer.store(entries);
  }

  @Override
  public List<KvRegion> regions() {
    return List.of(new KvRegion("the EAGLE-3 head", pool.buffer(), pool.layout().blockBytes()));
  }

  @Override
  public String fingerprint() {
    HeadConfig config = weights.config();
    return "EAGLE-3 %s, %s, layers %s"
        .formatted(weights.digest(), config.shape().rope().describe(), config.taps());
  }

  @Override
  public void close() {
    scratch.close();
    pool.close();
    weights.close();
  }

  /** The logits behind the last guess of a lone wish. */
  float[] lastLogits() {
    return Raw.MEMORY
        .asSlice(logits.address(), 4L * logits.columns())
        .toArray(ValueLayout.JAVA_FLOAT);
  }

  /** The longest come first, so those that go on keep their rows. */
  private void guess(List<Wish> wishes) {
    for (int row = 0; row < wishes.size(); row++) {
      layer.setFeature(row, featureBefore(wishes.get(row).length() - 1, wishes.get(row).blocks()));
    }
    for (int step = 0; step < wishes.getFirst().count(); step++) {
      List<Slice> entries = new ArrayList<>();
      for (Wish wish : wishes) {
        if (step < wish.count()) {
          int at = wish.length() + step;
          entries.add(new Slice(wish.tokens(), at - 1, at, wish.blocks(), wish.draw(step)));
        }
      }
      layer.predict(entries, logits);
      for (int row = 0; row < entries.size(); row++) {
        Slice entry = entries.get(row);
        entry.tokens()[entry.to()] =
            weights.token(sampler.pick(logits.row(row), requireNonNull(entry.draw())));
      }
    }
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
