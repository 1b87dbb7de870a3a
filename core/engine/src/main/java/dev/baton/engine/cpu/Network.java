package dev.baton.engine.cpu;

import dev.baton.engine.stage.Layers;
import dev.baton.model.Layer;
import dev.baton.model.ModelConfig;
import dev.baton.model.Tensor;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** What a pass computes with: a model's weights, or the warm-up's. */
record Network(
    ModelConfig config, Tensor embedding, List<Layer> layers, Tensor finalNorm, Tensor head) {
  /** The final norm's weights, and the norms' weights and the biases of these layers. */
  Stream<Tensor> vectors(Layers part) {
    Stream<Tensor> inLayers =
        part.of(layers).stream()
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
