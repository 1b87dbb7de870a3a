package dev.baton.engine.gpu;

import dev.baton.device.Buffer;
import dev.baton.device.Event;
import dev.baton.device.Gpu;
import dev.baton.device.Stream;
import dev.baton.engine.backend.BackendSettings;
import dev.baton.engine.backend.KvRegion;
import dev.baton.engine.backend.Slice;
import dev.baton.engine.gpu.Slab.Span;
import dev.baton.engine.stage.Stage;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Some or all of a model's layers on one GPU, with their part of the pool. */
final class GpuStage implements Stage {
  private final StagePlan plan;
  private final KvRegion region;
  private final Stream stream;
  private final Activations activations;
  private final BatchWriter writer;
  private final ForwardPass pass;

  /** Pinned memory for a pass's picks, or for one row of logits. */
  private final MemorySegment results;

  /**
   * Marks when the writer's memory is free again. A lone stage sends once a pass and needs none.
   */
  private final @Nullable Event sent;

  /** The input that is on the GPU, if it is that of a whole batch. */
  private @Nullable Batch whole;

  GpuStage(StagePlan plan, int blocks, BackendSettings settings, Resources owned) {
    this.plan = plan;
    Gpu gpu = plan.gpu();
    Shape shape = plan.shape();
    Scratch scratch = plan.scratch();
    Buffer slab = owned.add(plan.slab().allocate(gpu));
    Buffer pool = owned.add(gpu.allocate(blocks * shape.blockBytes()));
    region = new KvRegion(plan.layers().toString(), pool, shape.blockBytes());
    activations =
        new Activations(slab, scratch.residual().offset(), (long) shape.hidden() * Float.BYTES);
    stream = owned.add(gpu.newStream());
    sent =
        plan.layers().areFirst() && plan.layers().areLast() ? null : owned.add(stream.newEvent());
    plan.uploads().run(gpu, stream);
    long resultBytes = (long) Float.BYTES * Math.max(shape.vocabulary(), settings.maxSequences());
    results = owned.add(gpu.allocateStaging(resultBytes)).segment();
    int processors = gpu.processors();
    MemorySegment input =
        owned.add(gpu.allocateStaging(BatchWriter.maxBytes(shape, settings, processors))).segment();
    writer = new BatchWriter(shape, settings, processors, blocks, input, scratch.batch());
    Kernels kernels = new Kernels(plan.kernels().program(), stream, shape, plan.weights(), scratch);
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

  /** Refuses a batch that is beyond the limits, before any of it is queued. */
  void check(List<Slice> batch) {
    writer.check(batch);
  }

  @Override
  public void queue(List<Slice> batch, int from, int to) {
    boolean isWhole = from == 0 && to == batch.stream().mapToInt(Slice::length).sum();
    Batch input = send(isWhole ? batch : Slice.cut(batch, from, to));
    whole = isWhole ? input : null;
    if (plan.layers().areFirst()) {
      pass.embed(input);
    }
    pass.layers(input);
    Span outputs = plan.outputs();
    if (outputs != null && !isWhole) {
      long rowBytes = activations.rowBytes();
      copy(activations.offset(), outputs.offset() + from * rowBytes, (to - from) * rowBytes);
    }
  }

  /** In the last stage, ends the batch that has been queued, and waits for all of it. */
  int[] draw(List<Slice> batch) {
    Batch input = whole;
    if (input == null) {
      input = send(batch);
      long bytes = input.tokens().length() * activations.rowBytes();
      copy(Objects.requireNonNull(plan.outputs()).offset(), activations.offset(), bytes);
    }
    pass.draw(input);
    long bytes = (long) input.draws().length() * Integer.BYTES;
    return fetch(plan.scratch().picks(), 0, bytes).toArray(ValueLayout.JAVA_INT);
  }

  void readLogits(int row, float[] target) {
    int vocabulary = plan.shape().vocabulary();
    long bytes = (long) vocabulary * Float.BYTES;
    MemorySegment logits = fetch(plan.scratch().logits(), row * bytes, bytes);
    MemorySegment.copy(logits, ValueLayout.JAVA_FLOAT, 0, target, 0, vocabulary);
  }

  private Batch send(List<Slice> slices) {
    if (sent == null) {
      return writer.send(slices, stream);
    }
    sent.synchronize();
    Batch input = writer.send(slices, stream);
    sent.record();
    return input;
  }

  /** Within the slab. */
  private void copy(long source, long target, long bytes) {
    stream.copy(activations.buffer(), source, activations.buffer(), target, bytes);
  }

  /** Waits for everything queued, even if there are no bytes to fetch. */
  private MemorySegment fetch(Span span, long offset, long bytes) {
    MemorySegment host = results.asSlice(0, bytes);
    stream.download(span.buffer(), span.offset() + offset, host);
    stream.synchronize();
    return host;
  }
}
