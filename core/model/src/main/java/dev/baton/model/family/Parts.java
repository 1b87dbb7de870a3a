package dev.baton.model.family;

import dev.baton.model.Checkpoint;
import dev.baton.model.JsonFile;
import dev.baton.model.ModelException;
import dev.baton.model.Tensor;
import dev.baton.model.block.Layer;
import dev.baton.model.block.Model;
import dev.baton.model.block.Norm;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * What a family builds a model from, by the names that most of transformers' decoders share.
 *
 * @param normOffset what every norm adds to its weights
 */
public record Parts(JsonFile config, Checkpoint checkpoint, float normOffset) {
  static final String ELSEWHERE =
      "serve it through a pool of vLLM's workers, with `baton router --pool vllm --decode-url URL` (docs/pools.md)";

  private static final int MAX_LAYERS = 1024;
  private static final String EMBEDDING = "model.embed_tokens.weight";
  private static final String HEAD = "lm_head.weight";

  Parts(JsonFile config, Checkpoint checkpoint) {
    this(config, checkpoint, 0);
  }

  Parts withNormOffset(float offset) {
    return new Parts(config, checkpoint, offset);
  }

  /** Only text is served. */
  void ignoreVisionTower() {
    checkpoint.ignore("(model\\.)?(vision_tower|multi_modal_projector)\\..*");
  }

  int hiddenSize() {
    return config.count("hidden_size");
  }

  Model model(Function<LayerParts, Layer> layer) {
    return model(1, layer, 1);
  }

  Model model(float embeddingScale, Function<LayerParts, Layer> layer, float logitsScale) {
    int count = config.count("num_hidden_layers");
    if (count > MAX_LAYERS) {
      throw config.error("num_hidden_layers must be at most " + MAX_LAYERS);
    }
    int[] table = {config.count("vocab_size"), hiddenSize()};
    boolean tied = config.flag("tie_word_embeddings", false);
    boolean underHead = tied && checkpoint.has(HEAD) && !checkpoint.has(EMBEDDING);
    Tensor embedding = checkpoint.tensor(underHead ? HEAD : EMBEDDING, table);
    // Some fine-tunes train a head of their own and leave the flag set. transformers keeps it too.
    Tensor head = tied ? checkpoint.tiedTo(embedding, HEAD) : checkpoint.tensor(HEAD, table);
    List<Layer> layers =
        IntStream.range(0, count)
            .mapToObj(index -> layer.apply(new LayerParts(this, "model.layers." + index, index)))
            .toList();
    Norm finalNorm = norm("model.norm", hiddenSize()).times(logitsScale);
    return new Model(new Model.Embedding(embedding, embeddingScale), layers, finalNorm, head);
  }

  Norm norm(String name, int width) {
    float epsilon = (float) config.positive("rms_norm_eps", 1e-6);
    return new Norm(checkpoint.tensor(name + ".weight", width), epsilon, normOffset, 1);
  }

  ModelException unsupported(String what) {
    return config.error(what + " is not supported; " + ELSEWHERE);
  }
}
