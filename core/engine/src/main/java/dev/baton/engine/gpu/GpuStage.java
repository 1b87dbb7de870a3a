package dev.baton.engine.gpu;

import dev.baton.device.Buffer;
import dev.baton.device.Gpu;
import dev.baton.device.Stream;
import dev.baton.engine.backend.BackendSettings;
import dev.baton.engine.backend.KvRegion;
import dev.baton.engine.backend.Lookahead;
import dev.baton.engine.backend.Slice;
import dev.baton.engine.gpu.Slab.Span;
import dev.baton.engine.stage.Stage;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Some or all of a model's layers on one GPU, with their part of the pool. */
final class GpuStage implements Stage {
  private final StagePlan plan;
  private final BackendSettings settings;
  private final KvRegion region;
  private final Stream stream;
  private final Activations activations;
  private final BatchWriter writer;
  private final ForwardPass pass;
  private final Buckets buckets;
  private final Graphs graphs;

  /** For a pass's picks, or for one row of logits. */
  private final Staging results;

  private ResidualTap tap = ResidualTap.NONE;

  /** The input that is on the GPU, if it is that of a whole batch. */
  private @Nullable Batch whole;

  GpuStage(StagePlan plan, int blocks, BackendSettings settings, Resources owned) {
    this.plan = plan;
    this.settings = settings;
    Gpu gpu = plan.gpu();
    Shape shape = plan.shape();
    Scratch scratch = plan.scratch();
    Buffer slab = owned.add(plan.slab().allocate(gpu));
    Buffer pool = owned.add(gpu.allocate(blocks * shape.blockBytes()));
    region = new KvRegion(plan.layers().toString(), 0, pool, shape.blockBytes());
    activations =
        new Activations(slab, scratch.residual().offset(), (long) shape.hidden() * Float.BYTES);
    stream = owned.add(gpu.newStream());

    plan.uploads().run(gpu, stream);
    long resultBytes = (long) Float.BYTES * Math.max(shape.vocabulary(), settings.maxSequences());
    results = new Staging(gpu, stream, resultBytes, owned);
    Staging input = new Staging(gpu, stream, BatchWriter.maxBytes(plan.planner(), settings), owned);
    writer = new BatchWriter(plan.planner(), settings, blocks, input, scratch.batch());
    Kernels kernels = new Kernels(plan.kernels(), stream, shape, plan.weights(), scratch);
    pass =
        new ForwardPass(
            shape,
            plan.weights(),
            scratch,
            pool,
            stream,
            kernels,
            plan.multiplier(),
            plan.sampler());
    buckets = Buckets.of(settings);
    graphs = owned.add(new Graphs(gpu, stream, batch -> pass.layers(batch, tap)));
    owned.add(stream::synchronize); // first to be closed, since a pass may be under way
  }

  StagePlan plan() {
    return plan;
  }

  ForwardPass pass() {
    return pass;
  }

  /** Graphs that were captured without the tap are dropped. */
  void tap(ResidualTap tap) {
    this.tap = tap;
    graphs.close();
  }

  int graphs() {
    return graphs.count();
  }

  boolean kernelFallback() {
    return plan.kernels().fallback() != null
        || (plan.sampler() != null && plan.sampler().fallback() != null);
  }

  KvRegion region() {
    return region;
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
    pass.rehearseProducts(maxRows, Math.min(settings.maxSequences(), settings.maxBatchTokens()));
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

  /** Sends a whole batch as it is, for a caller that queues the layers itself. */
  Batch send(List<Slice> batch) {
    writer.check(batch);
    whole = writer.send(batch, stream);
    return whole;
  }

  /** In a lone stage, queues a whole batch whose tokens are these of the last draw's picks. */
  void follow(List<Slice> batch, int[] picks) {
    whole = writer.send(batch, picks, buckets.holding(batch), stream);
    graphs.queue(whole);
  }

  /** In the last stage, ends the batch that has been queued. */
  Lookahead.Flight draw(List<Slice> batch) {
    Batch input = whole;
    if (input == null) {
      input = writer.send(batch, stream);
      long bytes = input.rows() * activations.rowBytes();
      copy(Objects.requireNonNull(plan.outputs()).offset(), activations.offset(), bytes);
    }
    pass.draw(input);
    long bytes = (long) input.draws().length() * Integer.BYTES;
    Supplier<MemorySegment> picks = fetch(plan.scratch().picks(), 0, bytes);
    return () -> picks.get().toArray(ValueLayout.JAVA_INT);
  }

  void readLogits(int row, float[] target) {
    int vocabulary = Objects.requireNonNull(plan.weights().head()).outputs();
    long bytes = (long) vocabulary * Float.BYTES;
    MemorySegment logits = fetch(plan.scratch().logits(), row * bytes, bytes).get();
    MemorySegment.copy(logits, ValueLayout.JAVA_FLOAT, 0, target, 0, vocabulary);
  }

  /** Within the slab. */
  private void copy(long source, long target, long bytes) {
    stream.copy(activations.buffer(), source, activations.buffer(), target, bytes);
  }

  /** Getting the result waits for everything queued so far, even if there are no bytes to fetch. */
  private Supplier<MemorySegment> fetch(Span span, long offset, long bytes) {
    Staging.Slot slot = results.take();
    MemorySegment host = slot.memory().asSlice(0, bytes);
    stream.download(span.buffer(), span.offset() + offset, host);
    slot.copied().record();
    return () -> {
      slot.copied().synchronize();
      return host;
    };
  }
}
