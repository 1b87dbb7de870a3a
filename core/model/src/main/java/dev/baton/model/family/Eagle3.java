package dev.baton.model.family;

import dev.baton.model.Checkpoint;
import dev.baton.model.HeadConfig;
import dev.baton.model.ModelException;
import dev.baton.model.Tensor;
import dev.baton.model.block.Input;
import dev.baton.model.block.Layer;
import dev.baton.model.block.Model;
import java.util.List;

/**
 * An EAGLE-3 head: one Llama layer over a token and a feature of the model that it drafts for.
 *
 * @param fuse makes a feature of that model's hidden states
 * @param ownsEmbedding whether the embedding is not that model's
 * @param tokens that model's id for each row of the logits
 */
public record Eagle3(
    Model model, Tensor fuse, Tensor embedding, boolean ownsEmbedding, int[] tokens) {
  private static final String EMBEDDING = "embed_tokens.weight";

  public static Eagle3 build(HeadConfig config, Checkpoint checkpoint, Tensor modelEmbedding) {
    checkpoint.ignore("d2t|t2d|verifier.*"); // from training; d2t counts if the vocabularies differ
    Parts parts = new Parts(config.layer(), checkpoint);
    int width = parts.hiddenSize();
    int vocabSize = modelEmbedding.rows();
    Tensor fuse =
        checkpoint.tensor("fc.weight", width, config.taps().size() * modelEmbedding.columns());
    boolean owns = checkpoint.has(EMBEDDING) || width != modelEmbedding.columns();
    Tensor embedding = owns ? checkpoint.tensor(EMBEDDING, vocabSize, width) : modelEmbedding;
    String prefix = checkpoint.has("layers.0.hidden_norm.weight") ? "layers.0" : "midlayer";
    Model model =
        new Model(
            null,
            List.of(layer(new LayerParts(parts, prefix, 0), embedding, config)),
            parts.norm("norm", width),
            checkpoint.tensor("lm_head.weight", config.draftVocabSize(), width));
    return new Eagle3(model, fuse, embedding, owns, tokens(config, checkpoint, vocabSize));
  }

  private static Layer layer(LayerParts layer, Tensor embedding, HeadConfig config) {
    return Layer.of(
        new Input.Pair(
            embedding,
            layer.norm("input_layernorm"),
            layer.norm("hidden_norm"),
            config.normBeforeResidual()),
        layer.attention().overPairs().build(),
        layer.norm("post_attention_layernorm"),
        layer.mlp());
  }

  /** The checkpoint holds how far each of the model's ids lies past the head's. */
  private static int[] tokens(HeadConfig config, Checkpoint checkpoint, int vocabSize) {
    int count = config.draftVocabSize();
    long[] distances = count == vocabSize ? new long[count] : checkpoint.integers("d2t", count);
    int[] ids = new int[count];
    for (int row = 0; row < count; row++) {
      long id = row + distances[row];
      if (id < 0 || id >= vocabSize) {
        throw new ModelException(
            "%s: d2t names token id %d, which the model lacks"
                .formatted(config.layer().path().getParent(), id));
      }
      ids[row] = (int) id;
    }
    return ids;
  }
}
