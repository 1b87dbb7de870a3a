package dev.baton.engine.gpu;

import static java.util.Objects.requireNonNull;

import dev.baton.device.Gpu;
import dev.baton.device.Stream;
import dev.baton.engine.backend.BackendSettings;
import dev.baton.engine.backend.KvGroup;
import dev.baton.engine.backend.KvRegion;
import dev.baton.engine.backend.Slice;
import dev.baton.engine.gpu.Slab.Span;
import dev.baton.engine.stage.Stage;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** Some or all of a model's layers on one GPU, with their part of each pool. */
final class GpuStage implements Stage {
  private final StagePlan plan;
  private final StageKernels kernels;
  private final List<KvRegion> regions;
  private final Stream stream;
  private final Activations activations;
  private final BatchWriter writer;
  private final Buckets buckets;
  private final Graphs graphs;
  private final @Nullable SampleStep sampling;
  private Launcher launcher;

  /** The input that is on the GPU, if it is that of a whole batch. */
  private @Nullable Batch whole;

  /** Takes the plan's memory and pools of these sizes, and uploads the weights. */
  GpuStage(StageKernels kernels, List<KvGroup> pools, BackendSettings settings, Resources owned) {
    this.kernels = kernels;
    plan = kernels.plan();
    Gpu gpu = plan.gpu();
    plan.memory().allocate(gpu, owned);
    regions = plan.cache().allocate(gpu, pools, owned);
    Span residual = plan.memory().residual();
    activations =
        new Activations(residual.buffer(), residual.offset(), plan.memory().residualRowBytes());
    stream = owned.add(gpu.newStream());
    plan.uploads().run(gpu, stream);

    launcher = kernels.on(stream);
    kernels.chooseProducts(launcher);
    writer = openWriter(pools, settings, owned);
    sampling = plan.head() == null ? null : new SampleStep(kernels, launcher, owned);
    buckets = Buckets.of(settings);
    graphs = owned.add(new Graphs(gpu, stream, batch -> plan.forward().queue(launcher, batch)));
    owned.add(stream::synchronize); // first to be closed, since a pass may be under way
  }

  StageKernels kernels() {
    return kernels;
  }

  Launcher launcher() {
    return launcher;
  }

  /** Only the last stage has one. */
  SampleStep sampling() {
    return requireNonNull(sampling);
  }

  /** Graphs that were captured without the tap are dropped. */
  void tap(ResidualTap tap) {
    launcher = launcher.with(tap);
    graphs.close();
  }

  int graphs() {
    return graphs.count();
  }

  List<KvRegion> regions() {
    return regions;
  }

  @Override
  public Stream stream() {
    return stream;
  }

  @Override
  public Activations activations() {
    return activations;
  }

  /**
   * Captures every graph, on batches that are all padding, and loads the products' kernels.
   *
   * @param maxRows the most that the layers are given at a time
   */
  void warmUp(int maxRows) {
    buckets
        .all()
        .forEach(rows -> graphs.queue(writer.send(List.of(), null, OptionalInt.of(rows), stream)));
    plan.forward().rehearse(launcher, maxRows);
    if (sampling != null) {
      sampling.rehearse();
    }
    stream.synchronize();
  }

  /** Refuses a batch that is beyond the limits, before any of it is queued. */
  void check(List<Slice> batch) {
    writer.check(batch);
  }

  @Override
  public void queue(List<Slice> batch, int from, int to) {
    boolean isWhole = from == 0 && to == batch.stream().mapToInt(Slice::length).sum();
    List<Slice> slices = isWhole ? batch : Slice.cut(batch, from, to);
    Batch input = writer.send(slices, null, buckets.holding(slices), stream);
    whole = isWhole ? input : null;
    graphs.queue(input);
    Span outputs = plan.outputs();
    if (outputs != null && !isWhole) {
      long rowBytes = activations.rowBytes();
      copy(activations.offset(), outputs.offset() + from * rowBytes, (to - from) * rowBytes);
    }
  }

  /** Sends a whole batch as it is, for a caller that queues the steps itself. */
  Batch send(List<Slice> batch) {
    writer.check(batch);
    return writer.send(batch, stream);
  }

  /** In a lone stage, queues a whole batch some of whose tokens are the last draw's picks. */
  void follow(List<Slice> batch, int[] picks) {
    whole = writer.send(batch, picks, buckets.holding(batch), stream);
    graphs.queue(whole);
  }

  /** In the last stage, brings the batch that has been queued together, ready to be sampled. */
  Batch gather(List<Slice> batch) {
    if (whole != null) {
      return whole;
    }
    Batch input = writer.send(batch, stream);
    long bytes = input.rows() * activations.rowBytes();
    copy(requireNonNull(plan.outputs()).offset(), activations.offset(), bytes);
    return input;
  }

  private BatchWriter openWriter(List<KvGroup> pools, BackendSettings settings, Resources owned) {
    Gpu gpu = plan.gpu();
    List<AttentionGroup> groups = plan.cache().attention();
    List<GroupWriter> writers = new ArrayList<>();
    for (AttentionGroup group : groups) {
      AttentionKernels own = launcher.attention().get(writers.size());
      AttentionPlanner planner = own.planner(gpu.processors());
      writers.add(new GroupWriter(group.cacheGroup(), pools.get(group.cacheGroup()), planner));
    }
    long bytes = BatchWriter.maxBytes(groups, gpu.processors(), settings);
    Staging staging = new Staging(gpu, stream, bytes, owned);
    return new BatchWriter(writers, settings, plan.tokenIds(), staging, plan.batch());
  }

  /** Within the scratch. */
  private void copy(long source, long target, long bytes) {
    stream.copy(activations.buffer(), source, activations.buffer(), target, bytes);
  }
}
