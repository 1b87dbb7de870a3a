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

  /** From the tokens, or in a later stage the residual stream, to the residual stream. */
  void layers(Batch batch) {
    int rows = batch.rows();
    if (weights.embedding() != null || batch.padded()) {
      kernels.embed(batch);
    }
    long kv = pool.address();
    for (FusedLayer layer : weights.layers()) {
      kernels.normalize(rows, layer.attentionNorm());
      project(rows, layer.qkv(), shape.precision(), scratch.qkv());
      kernels.rotateAndStore(batch, layer, kv);
      kernels.attend(batch, kv);
      addToResidual(rows, scratch.attended(), layer.output());

      kernels.normalize(rows, layer.mlpNorm());
      project(rows, layer.gateUp(), shape.precision(), scratch.gateUp());
      kernels.swiglu(rows, layer.gateUp().bias());
      addToResidual(rows, scratch.activated(), layer.down());
      kv += shape.layerBytes();
    }
  }

  void draw(Batch batch) {
    if (batch.draws().length() > 0) {
      kernels.normalizeDrawn(batch, weights.finalNorm());
      project(
          batch.draws().length(),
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

  /** Projects the normalized rows. The kernel that reads the output adds any bias. */
  private void project(int rows, Projection projection, Precision result, Span output) {
    multiplier.multiply(
        stream,
        product(rows, projection, result),
        scratch.normalized().address(),
        projection.matrix().address(),
        output.address());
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
