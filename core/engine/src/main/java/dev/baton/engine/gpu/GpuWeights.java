package dev.baton.engine.gpu;

import dev.baton.device.Precision;
import dev.baton.engine.gpu.Slab.Span;
import dev.baton.engine.stage.Layers;
import dev.baton.model.DType;
import dev.baton.model.Layer;
import dev.baton.model.Linear;
import dev.baton.model.ModelConfig;
import dev.baton.model.Tensor;
import dev.baton.model.Weights;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A stage's parameters on the GPU. Matrices are 16-bit and vectors are f32.
 *
 * @param embedding null unless the stage is the first
 * @param head null unless it is the last
 */
record GpuWeights(
    @Nullable Span embedding,
    List<FusedLayer> layers,
    Span finalNorm,
    @Nullable Projection head,
    float normEpsilon,
    Span ropeFrequencies,
    float ropeAmplitude) {

  record Projection(Span matrix, @Nullable Span bias, int inputs, int outputs) {}

  /** A layer in which projections of the same input are stacked, to be one product. */
  record FusedLayer(
      Span attentionNorm,
      Projection qkv,
      @Nullable Span queryNorm,
      @Nullable Span keyNorm,
      Projection output,
      Span mlpNorm,
      Projection gateUp,
      Projection down) {}

  static GpuWeights place(
      ModelConfig config, Weights weights, Layers layers, Precision precision, Uploads uploads) {
    Placer placer = new Placer(precision, uploads);
    Projection head = layers.areLast() ? placer.stack(new Linear(weights.head(), null)) : null;
    Span embedding = null;
    if (layers.areFirst()) {
      embedding =
          head != null && weights.head().equals(weights.embedding())
              ? head.matrix()
              : uploads.place(precision, List.of(weights.embedding()));
    }
    return new GpuWeights(
        embedding,
        layers.of(weights.layers()).stream().map(placer::fuse).toList(),
        placer.vector(weights.finalNorm()),
        head,
        config.normEpsilon(),
        placer.frequencies(config),
        config.rope().attentionFactor());
  }

  record Placer(Precision precision, Uploads uploads) {
    FusedLayer fuse(Layer layer) {
      return new FusedLayer(
          vector(layer.attentionNorm()),
          stack(layer.query(), layer.key(), layer.value()),
          layer.queryNorm() == null ? null : vector(layer.queryNorm()),
          layer.keyNorm() == null ? null : vector(layer.keyNorm()),
          stack(layer.output()),
          vector(layer.mlpNorm()),
          stack(layer.gate(), layer.up()),
          stack(layer.down()));
    }

    /** Either all of the parts have a bias or none has. */
    Projection stack(Linear... parts) {
      List<Tensor> matrices = Arrays.stream(parts).map(Linear::weight).toList();
      Span bias =
          parts[0].bias() == null
              ? null
              : uploads.place(
                  Precision.F32,
                  Arrays.stream(parts).map(part -> Objects.requireNonNull(part.bias())).toList());
      return new Projection(
          uploads.place(precision, matrices),
          bias,
          matrices.getFirst().columns(),
          matrices.stream().mapToInt(Tensor::rows).sum());
    }

    Span frequencies(ModelConfig config) {
      float[] values = config.rope().inverseFrequencies(config.headDim());
      return vector(new Tensor(DType.F32, 1, values.length, MemorySegment.ofArray(values)));
    }

    Span vector(Tensor tensor) {
      return uploads.place(Precision.F32, List.of(tensor));
    }
  }
}
