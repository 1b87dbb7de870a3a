package dev.baton.model;

import dev.baton.model.family.Architecture;
import dev.baton.model.family.Llama;
import java.nio.file.Path;
import java.util.List;

/**
 * The config.json of an EAGLE-3 head, as its authors or the speculators library write it, checked
 * against the model that it is to draft for.
 *
 * @param layer the settings of its one layer
 * @param draftVocabSize how many of the model's tokens it can guess
 * @param taps the three layers of the model whose inputs it reads, in order
 * @param normBeforeResidual whether its layer adds to the normalized feature, and not the raw one
 */
public record HeadConfig(
    JsonFile layer, int draftVocabSize, List<Integer> taps, boolean normBeforeResidual) {
  private static final String SPECULATOR = "speculators_model_type";
  private static final String TAPS = "eagle_aux_hidden_state_layer_ids";

  /** The authors' own heads call themselves LlamaForCausalLM, and differ only by a key. */
  public static boolean isIn(Path folder) {
    JsonFile json = JsonFile.readIfPresent(ConfigFile.in(folder));
    return json.root().has("draft_vocab_size")
        || json.has(SPECULATOR)
        || json.list("architectures").stream()
            .anyMatch(name -> name.asString("").contains("Eagle3"));
  }

  public static HeadConfig read(Path folder, ModelConfig model) {
    JsonFile json = JsonFile.read(ConfigFile.in(folder));
    if (!json.text(SPECULATOR, "eagle3").equals("eagle3")) {
      throw json.error(
          "%s \"%s\" is not supported; Baton has eagle3"
              .formatted(SPECULATOR, json.text(SPECULATOR, "")));
    }
    if (json.flag("norm_output", false)
        || !json.object("eagle_config").flag("use_aux_hidden_state", true)) {
      throw json.error(
          "a head with norm_output, or without use_aux_hidden_state, is not supported");
    }
    JsonFile layer =
        json.has("transformer_layer_config") ? json.object("transformer_layer_config") : json;
    Architecture llama = Architecture.as(new Llama(), "llama", layer);
    ModelConfig shape = ConfigFile.of(llama).config();
    if (shape.layers() != 1) {
      throw json.error("a head has one layer, but num_hidden_layers is " + shape.layers());
    }
    int width = json.count("target_hidden_size", shape.hiddenSize());
    if (width != model.hiddenSize() || shape.vocabSize() != model.vocabSize()) {
      throw json.error(
          "the head is for a model with hidden_size %d and vocab_size %d, but this one has %d and %d"
              .formatted(width, shape.vocabSize(), model.hiddenSize(), model.vocabSize()));
    }
    int draftVocabSize = json.count("draft_vocab_size", shape.vocabSize());
    if (draftVocabSize > shape.vocabSize()) {
      throw json.error(
          "draft_vocab_size is %d, but the model has only %d tokens"
              .formatted(draftVocabSize, shape.vocabSize()));
    }
    return new HeadConfig(
        llama.settings(),
        draftVocabSize,
        taps(json, model.layers()),
        json.flag("norm_before_residual", false));
  }

  private static List<Integer> taps(JsonFile json, int layers) {
    JsonFile holder = json.has(TAPS) ? json : json.object("eagle_config");
    List<Integer> named =
        holder.has(TAPS)
            ? holder.list(TAPS).stream().map(id -> id.isNumber() ? id.asInt(-1) : -1).toList()
            : List.of(2, layers / 2, layers - 3);
    List<Integer> taps =
        named.stream().filter(id -> id >= 0 && id < layers).distinct().sorted().toList();
    if (named.size() != 3 || taps.size() != 3) {
      throw json.error(
          "%s must be three different layers from 0 to %d, but is %s"
              .formatted(
                  TAPS,
                  layers - 1,
                  holder.has(TAPS) ? holder.root().path(TAPS) : named + " by default"));
    }
    return taps;
  }
}
