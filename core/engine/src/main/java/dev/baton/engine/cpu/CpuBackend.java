package dev.baton.engine.cpu;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import dev.baton.device.Device;
import dev.baton.device.Stream;
import dev.baton.device.host.HugePages;
import dev.baton.engine.backend.Backend;
import dev.baton.engine.backend.BackendSettings;
import dev.baton.engine.backend.KvLayout;
import dev.baton.engine.backend.KvRegion;
import dev.baton.engine.backend.LogitsRules;
import dev.baton.engine.backend.PendingLogits;
import dev.baton.engine.backend.PendingSamples;
import dev.baton.engine.backend.Samples;
import dev.baton.engine.backend.Scoring;
import dev.baton.engine.backend.Slice;
import dev.baton.engine.stage.Layers;
import dev.baton.engine.stage.Pipeline;
import dev.baton.engine.stage.Placement;
import dev.baton.model.Weights;
import dev.baton.model.block.CacheGroup;
import dev.baton.model.block.Model;
import dev.baton.protocol.Logprobs;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Runs a model with the Vector API: weights as stored, activations as floats and KV as bfloat16.
 *
 * <p>Unless the settings size it, the pool takes 1 GiB, or more if one longest sequence needs it,
 * but at most a quarter of the host's memory. Its pages become resident as they are written.
 *
 * <p>Stages take turns on all the workers, so a split leaves no core idle.
 */
public final class CpuBackend implements Backend {
  private final Model model;
  private final BackendSettings settings;
  private final KvLayout layout;
  private final List<KvRegion> regions = new ArrayList<>();
  private final Scratch scratch;
  private final Workers workers;
  private final Stream stream;
  private final Pipeline pipeline;
  private final List<CpuStage> stages;
  private final CpuSampler sampler;
  private final PendingLogits pending = this::sample;

  // Of the last pass.
  private int draws;
  private List<Logprobs> scores = List.of();

  private boolean closed;

  /** Loads the weights, which must stay open until this is closed. */
  public CpuBackend(Weights weights, List<Placement> placements, BackendSettings settings) {
    weights.loadInto(HugePages::allocate);
    WarmUp.once(weights.model(), placements.getFirst().device());
    this(weights.model(), placements, settings);
  }

  /** Its tensors are loaded. */
  CpuBackend(Model model, List<Placement> placements, BackendSettings settings) {
    this.model = model;
    this.settings = settings;
    Device host = placements.getFirst().device();
    int vocabSize = model.head().rows();
    layout = KvPool.layout(model.cacheGroups(), settings, host.totalBytes());

    scratch = new Scratch(host);
    stream = host.newStream();
    workers = new Workers(settings.threads());
    try {
      Workspace space = new Workspace(workers, scratch);
      stages = placements.stream().map(placement -> open(placement, space)).toList();
      sampler = new CpuSampler(workers, scratch, vocabSize, settings.maxSequences());
      pipeline = new Pipeline(stages, Round.MAX_ROWS);
    } catch (RuntimeException e) {
      release();
      throw e;
    }
  }

  private CpuStage open(Placement placement, Workspace space) {
    Layers layers = placement.layers();
    List<CacheGroup> groups = model.cacheGroups();
    List<KvPool> pools = new ArrayList<>();
    for (int group = 0; group < groups.size(); group++) {
      CacheGroup own = groups.get(group).within(layers.from(), layers.to());
      if (!own.layers().isEmpty()) {
        pools.add(new KvPool(placement.device(), layout, group, own, 0));
        regions.add(pools.getLast().region(layers.toString()));
      }
    }
    return new CpuStage(model, layers, pools, settings, stream, space);
  }

  @Override
  public KvLayout layout() {
    return layout;
  }

  @Override
  public List<KvRegion> regions() {
    return List.copyOf(regions);
  }

  @Override
  public PendingLogits forward(List<Slice> batch) {
    check(batch);
    List<Scoring.Target> targets = Scoring.targets(batch, model.head().rows());
    Objects.checkFromToIndex(0, targets.size(), settings.maxBatchTokens());
    pipeline.queue(batch);
    scores = targets.isEmpty() ? List.of() : score(targets);
    draws = sampler.expect(batch);
    if (draws > 0) {
      stages.getLast().logits(sampler.logits());
    }
    return pending;
  }

  /** A round's worth at a time, so that the logits' memory does not grow with the batch. */
  private List<Logprobs> score(List<Scoring.Target> targets) {
    List<Logprobs> all = new ArrayList<>(targets.size());
    for (int from = 0; from < targets.size(); from += Round.MAX_ROWS) {
      int to = Math.min(targets.size(), from + Round.MAX_ROWS);
      stages.getLast().scoredLogits(from, to, sampler.logits());
      all.addAll(sampler.score(targets.subList(from, to)));
    }
    return all;
  }

  private PendingSamples sample(List<LogitsRules> rules) {
    Samples samples = sampler.sample(rules, scores);
    return () -> samples;
  }

  void tap(LayerTap tap) {
    stages.forEach(stage -> stage.tap(tap));
  }

  /** For a drafter's head, which runs between passes. */
  Workers workers() {
    return workers;
  }

  /** Kernels use bare addresses, so all that goes into one is checked here. */
  private void check(List<Slice> batch) {
    if (closed || !model.head().data().scope().isAlive()) {
      throw new IllegalStateException("the back end or its weights are closed");
    }
    Objects.checkFromToIndex(0, batch.size(), settings.maxSequences());
    for (int index = 0; index < batch.size(); index++) {
      Slice slice = batch.get(index);
      Objects.checkFromToIndex(slice.from(), slice.to(), settings.maxModelLength());
      Objects.checkIndex(slice.from(), slice.to());
      for (int position = slice.from(); position < slice.to(); position++) {
        Objects.checkIndex(slice.tokens()[position], model.head().rows());
      }
      layout.check(slice);
    }
  }

  @Override
  public void readLogits(int row, float[] target) {
    Matrix logits = sampler.logits();
    long address = logits.row(Objects.checkIndex(row, draws));
    MemorySegment.copy(Raw.MEMORY, JAVA_FLOAT, address, target, 0, logits.columns());
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      draws = 0;
      pipeline.close();
      release();
    }
  }

  private void release() {
    workers.close();
    stream.close();
    scratch.close();
    regions.forEach(region -> region.buffer().close());
  }
}
