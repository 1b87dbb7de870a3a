package dev.baton.engine.cpu;

import dev.baton.model.Layer;
import dev.baton.model.ModelConfig;
import dev.baton.model.Tensor;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** What a pass computes with: a model's weights, or the warm-up's. */
record Network(
    ModelConfig config, Tensor embedding, List<Layer> layers, Tensor finalNorm, Tensor head) {
  /** The norms' weights and the biases. */
  Stream<Tensor> vectors() {
    Stream<Tensor> inLayers =
        layers.stream()
            .flatMap(layer ->
                Stream.of(
                        layer.attentionNorm(),
                        layer.queryNorm(),
                        layer.keyNorm(),
                        layer.mlpNorm(),
                        layer.query().bias(),
                        layer.key().bias(),
                        layer.value().bias(),
                        layer.output().bias(),
                        layer.gate().bias(),
                        layer.up().bias(),
                        layer.down().bias())
                    .filter(Objects::nonNull));
    return Stream.concat(Stream.of(finalNorm), inLayers);
  }
}
