package dev.baton.model;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeSet;
import tools.jackson.databind.JsonNode;

/** What a folder's files say of its tokens. {@link ModelFolder} describes each part. */
record ModelTokens(
    Vocabulary vocabulary,
    Map<String, String> named,
    NavigableMap<Integer, AddedToken> added,
    Set<Integer> eos,
    String digest) {
  private static final String TOKENIZER = "tokenizer.json";

  static boolean areIn(Path folder) {
    return Files.exists(folder.resolve(TOKENIZER));
  }

  static ModelException absent(Path folder) {
    return new ModelException(
        folder
            + " has no tokenizer.json; transformers writes one with AutoTokenizer.from_pretrained(folder).save_pretrained(folder)");
  }

  static ModelTokens read(Path folder, JsonFile config, int vocabSize) {
    TokenizerSettings settings = new TokenizerSettings(folder);
    TokenizerFile tokenizer = TokenizerFile.read(folder.resolve(TOKENIZER), settings);
    Map<String, String> named = settings.namedTokens();

    Set<Integer> eos = new TreeSet<>(eosIds(config));
    eos.addAll(eosIds(config.object("text_config")));
    eos.addAll(eosIds(JsonFile.readIfPresent(folder.resolve("generation_config.json"))));
    Integer namedEnd = tokenizer.ids().get(named.get("eos_token"));
    if (namedEnd != null) {
      eos.add(namedEnd);
    }
    // The model never draws these, and a node refuses an order that names one.
    eos.removeIf(id -> id < 0 || id >= vocabSize);
    return new ModelTokens(
        tokenizer.vocabulary(),
        named,
        tokenizer.added(),
        Collections.unmodifiableSet(eos),
        tokenizer.digest());
  }

  private static List<Integer> eosIds(JsonFile file) {
    List<JsonNode> ids = file.list("eos_token_id");
    if (!ids.stream().allMatch(JsonNode::canConvertToInt)) {
      throw file.error(
          "eos_token_id must be a token id or a list of them, but is "
              + file.root().path("eos_token_id"));
    }
    return ids.stream().map(JsonNode::asInt).toList();
  }
}
