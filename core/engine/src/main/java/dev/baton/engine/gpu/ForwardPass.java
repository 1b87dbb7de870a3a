package dev.baton.engine.gpu;

import dev.baton.device.Buffer;
import dev.baton.device.Multiplier;
import dev.baton.device.Precision;
import dev.baton.device.Product;
import dev.baton.device.Stream;
import dev.baton.engine.gpu.GpuWeights.FusedLayer;
import dev.baton.engine.gpu.GpuWeights.Projection;
import dev.baton.engine.gpu.Slab.Span;
import dev.baton.engine.gpu.sampling.GpuSampler;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The transformer, from token ids to picked tokens, as work on one stream. */
record ForwardPass(
    Shape shape,
    GpuWeights weights,
    Scratch scratch,
    Buffer pool,
    Stream stream,
    Kernels kernels,
    Multiplier multiplier,
    @Nullable GpuSampler sampler) {
  private static final int RUNGS_TO_DOUBLE = 128;

  /** A ladder's time grows with its top, and beside a longer pass a kernel's load is short. */
  private static final int TOP_RUNG = 8192;

  /** From the tokens, or in a later stage the residual stream, to the residual stream. */
  void layers(Batch batch, ResidualTap tap) {
    int rows = batch.rows();
    if (weights.embedding() != null || batch.padded()) {
      kernels.embed(batch);
    }
    for (int layer = 0; layer < shape.layers(); layer++) {
      tap.before(layer, stream, scratch.residual().address(), rows);
      kernels.normalize(rows, weights.layers().get(layer).attentionNorm());
      startLayer(batch, layer, scratch.normalized());
      finishLayer(batch, layer);
    }
  }

  /** From a layer's normalized input to its queries, and its keys and values in the pool. */
  void startLayer(Batch batch, int index, Span input) {
    FusedLayer layer = weights.layers().get(index);
    project(batch.rows(), input, layer.qkv(), shape.precision(), scratch.qkv());
    kernels.rotateAndStore(batch, layer, kvOf(index));
  }

  /** Adds the layer's attention and its MLP to the residual stream. */
  void finishLayer(Batch batch, int index) {
    FusedLayer layer = weights.layers().get(index);
    int rows = batch.rows();
    kernels.attend(batch, kvOf(index));
    addToResidual(rows, scratch.attended(), layer.output());
    kernels.normalize(rows, layer.mlpNorm());
    project(rows, scratch.normalized(), layer.gateUp(), shape.precision(), scratch.gateUp());
    kernels.swiglu(rows, layer.gateUp().bias());
    addToResidual(rows, scratch.activated(), layer.down());
  }

  void draw(Batch batch) {
    if (batch.draws().length() > 0) {
      kernels.normalizeDrawn(batch, weights.finalNorm());
      project(
          batch.draws().length(),
          scratch.normalized(),
          Objects.requireNonNull(weights.head()),
          Precision.F32,
          scratch.logits());
      Objects.requireNonNull(sampler)
          .queue(
              stream,
              batch.draws().address(),
              scratch.logits().address(),
              scratch.picks().address(),
              batch.draws().length());
    }
  }

  /**
   * The matrix library chooses a kernel by the number of rows and loads it at its first use. This
   * has it do so for a ladder of sizes, on whatever the scratch holds.
   */
  void rehearseProducts(int maxRows, int maxDraws) {
    FusedLayer layer = weights.layers().getFirst();
    for (int rows : ladder(maxRows)) {
      project(rows, scratch.normalized(), layer.qkv(), shape.precision(), scratch.qkv());
      addToResidual(rows, scratch.attended(), layer.output());
      project(rows, scratch.normalized(), layer.gateUp(), shape.precision(), scratch.gateUp());
      addToResidual(rows, scratch.activated(), layer.down());
    }
    if (weights.head() != null) {
      for (int rows : ladder(maxDraws)) {
        project(rows, scratch.normalized(), weights.head(), Precision.F32, scratch.logits());
      }
    }
  }

  /** The kernel that reads the output adds any bias. */
  void project(int rows, Span input, Projection projection, Precision result, Span output) {
    multiplier.multiply(
        stream,
        product(rows, projection, result),
        input.address(),
        projection.matrix().address(),
        output.address());
  }

  private static int[] ladder(int maxRows) {
    return IntStream.iterate(
            1,
            rows -> rows <= Math.min(maxRows, TOP_RUNG),
            rows -> rows + Math.max(1, Integer.highestOneBit(rows) / RUNGS_TO_DOUBLE))
        .toArray();
  }

  private long kvOf(int layer) {
    return pool.address() + layer * shape.layerBytes();
  }

  private void addToResidual(int rows, Span input, Projection projection) {
    multiplier.accumulate(
        stream,
        product(rows, projection, Precision.F32),
        input.address(),
        projection.matrix().address(),
        scratch.residual().address());
    if (projection.bias() != null) {
      kernels.addToResidual(rows, projection.bias());
    }
  }

  private Product product(int rows, Projection projection, Precision result) {
    return new Product(rows, projection.inputs(), projection.outputs(), shape.precision(), result);
  }
}
