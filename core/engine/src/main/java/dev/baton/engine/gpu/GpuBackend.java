package dev.baton.engine.gpu;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.baton.device.Buffer;
import dev.baton.device.DeviceException;
import dev.baton.device.Gpu;
import dev.baton.device.Multiplier;
import dev.baton.device.Precision;
import dev.baton.device.Program;
import dev.baton.device.Stream;
import dev.baton.engine.backend.Backend;
import dev.baton.engine.backend.BackendSettings;
import dev.baton.engine.backend.KvLayout;
import dev.baton.engine.backend.KvRegion;
import dev.baton.engine.backend.Slice;
import dev.baton.engine.gpu.Slab.Span;
import dev.baton.model.DType;
import dev.baton.model.ModelConfig;
import dev.baton.model.Weights;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/**
 * A model on one GPU. Products, activations and the KV cache are f16 for f16 weights and otherwise
 * bf16; sums, the residual stream and the logits are f32.
 */
public final class GpuBackend implements Backend {
  /** What this back end has opened, latest first. */
  private final Deque<AutoCloseable> owned = new ArrayDeque<>();

  private final Shape shape;
  private final KvLayout layout;
  private final Scratch scratch;
  private final Buffer pool;
  private final Stream stream;
  private final BatchWriter writer;
  private final ForwardPass pass;

  /** Pinned memory for a pass's picks, or for one row of logits. */
  private final MemorySegment results;

  private int drawn;

  /**
   * Copies the weights to the GPU. They and the GPU stay the caller's.
   *
   * @throws DeviceException if a library is missing or the model does not fit
   */
  public GpuBackend(Gpu gpu, ModelConfig config, Weights weights, BackendSettings settings) {
    shape = shapeOf(config, weights, settings.blockSize());
    int processors = gpu.processors();
    Slab slab = new Slab();
    Uploads uploads = new Uploads(slab);
    GpuWeights placed = GpuWeights.place(config, weights, shape.precision(), uploads);
    scratch = Scratch.reserve(slab, shape, settings, processors);
    try {
      Program program = own(gpu.compile(KernelSource.of(shape)));
      Multiplier multiplier = own(gpu.newMultiplier());
      int blocks =
          new MemoryBudget(gpu.totalBytes(), gpu.freeBytes(), slab.bytes(), shape.blockBytes())
              .blocks(settings);
      String type =
          shape.precision().name().toLowerCase(Locale.ROOT) + "/gpu/layer,kv,head,token,dim";
      layout = new KvLayout(type, shape.blockSize(), shape.blockBytes(), blocks);
      own(slab.allocate(gpu));
      pool = own(gpu.allocate(blocks * shape.blockBytes()));
      stream = own(gpu.newStream());
      uploads.run(gpu, stream);

      long resultBytes = (long) Float.BYTES * Math.max(shape.vocabulary(), settings.maxSequences());
      results = own(gpu.allocateStaging(resultBytes)).segment();
      MemorySegment input =
          own(gpu.allocateStaging(BatchWriter.maxBytes(shape, settings, processors))).segment();
      writer = new BatchWriter(shape, settings, processors, blocks, input, scratch.batch());
      Kernels kernels = new Kernels(program, stream, shape, placed, scratch);
      pass = new ForwardPass(shape, placed, scratch, pool, stream, kernels, multiplier);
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
    return List.of(new KvRegion("all layers", pool, layout.blockBytes()));
  }

  @Override
  public int[] run(List<Slice> slices) {
    drawn = 0;
    if (slices.isEmpty()) {
      return new int[0];
    }
    Batch batch = writer.send(slices, stream);
    pass.queue(batch);
    int draws = batch.draws().length();
    int[] picks = fetch(scratch.picks(), 0, (long) draws * Integer.BYTES).toArray(JAVA_INT);
    drawn = draws;
    return picks;
  }

  @Override
  public void readLogits(int row, float[] target) {
    long bytes = (long) shape.vocabulary() * Float.BYTES;
    MemorySegment logits = fetch(scratch.logits(), Objects.checkIndex(row, drawn) * bytes, bytes);
    MemorySegment.copy(logits, JAVA_FLOAT, 0, target, 0, shape.vocabulary());
  }

  @Override
  public void close() {
    while (!owned.isEmpty()) {
      try {
        owned.pop().close();
      } catch (Exception e) {
        throw new DeviceException("cannot release the GPU's memory", e);
      }
    }
  }

  /** Waits for everything queued, even if there are no bytes to fetch. */
  private MemorySegment fetch(Span span, long offset, long bytes) {
    MemorySegment host = results.asSlice(0, bytes);
    stream.download(span.buffer(), span.offset() + offset, host);
    stream.synchronize();
    return host;
  }

  private <T extends AutoCloseable> T own(T resource) {
    owned.push(resource);
    return resource;
  }

  private static Shape shapeOf(ModelConfig config, Weights weights, int blockSize) {
    DType stored = weights.layers().getFirst().query().weight().type();
    return new Shape(
        stored == DType.F16 ? Precision.F16 : Precision.BF16,
        config.layers(),
        config.hiddenSize(),
        config.intermediateSize(),
        config.heads(),
        config.kvHeads(),
        config.headDim(),
        config.vocabSize(),
        blockSize);
  }
}
