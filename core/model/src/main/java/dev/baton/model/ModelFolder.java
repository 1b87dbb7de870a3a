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

/** A model as transformers saves it. Immutable. Only {@link #mapWeights} needs weight files. */
public final class ModelFolder {
  private final Path path;
  private final ConfigFile config;
  private final Vocabulary vocabulary;
  private final Map<String, String> namedTokens;
  private final NavigableMap<Integer, AddedToken> addedTokens;
  private final Set<Integer> eosTokens;
  private final String tokenizerDigest;

  private ModelFolder(Path path) {
    this.path = path;
    if (HeadConfig.isIn(path)) {
      throw new ModelException(
          path + " is a drafter's head and no whole model; give it to --speculate");
    }
    JsonFile json = JsonFile.read(ConfigFile.in(path));
    config = ConfigFile.of(json);
    Path tokenizerPath = path.resolve("tokenizer.json");
    if (!Files.exists(tokenizerPath)) {
      throw new ModelException(
          path
              + " has no tokenizer.json; transformers writes one with AutoTokenizer.from_pretrained(folder).save_pretrained(folder)");
    }
    TokenizerSettings settings = new TokenizerSettings(path);
    TokenizerFile tokenizer = TokenizerFile.read(tokenizerPath, settings);
    vocabulary = tokenizer.vocabulary();
    tokenizerDigest = tokenizer.digest();
    addedTokens = tokenizer.added();
    namedTokens = settings.namedTokens();

    Set<Integer> eos = new TreeSet<>(eosIds(json));
    eos.addAll(eosIds(json.object("text_config")));
    eos.addAll(eosIds(JsonFile.readIfPresent(path.resolve("generation_config.json"))));
    Integer named = tokenizer.ids().get(namedTokens.get("eos_token"));
    if (named != null) {
      eos.add(named);
    }
    // The model never draws these, and a node refuses an order that names one.
    eos.removeIf(id -> id < 0 || id >= config().vocabSize());
    eosTokens = Collections.unmodifiableSet(eos);
  }

  /** Reads and checks everything but the weights, or throws {@link ModelException}. */
  public static ModelFolder open(Path path) {
    if (!Files.isDirectory(path)) {
      throw new ModelException(
          path + " is not a folder; name the folder that holds the model's config.json");
    }
    return new ModelFolder(path);
  }

  /** Reads and checks config.json alone. */
  public static ModelConfig readConfig(Path folder) {
    return ConfigFile.read(folder).config();
  }

  public Path path() {
    return path;
  }

  public ModelConfig config() {
    return config.config();
  }

  /** The caller closes the result. */
  public Weights mapWeights() {
    return Weights.open(arena -> FileStore.open(path, arena), config.architecture());
  }

  /** As {@link ConfigFile#randomWeights()}. */
  public Weights randomWeights() {
    return config.randomWeights();
  }

  /** Every id that config.json, generation_config.json or the tokenizer names as an end. */
  public Set<Integer> eosTokens() {
    return eosTokens;
  }

  public String tokenizerDigest() {
    return tokenizerDigest;
  }

  public Vocabulary vocabulary() {
    return vocabulary;
  }

  /** The text of {@code bos_token}, {@code eos_token} and their like, by name. */
  public Map<String, String> namedTokens() {
    return namedTokens;
  }

  /** By id: those of tokenizer.json, and those that the files beside it add. */
  public NavigableMap<Integer, AddedToken> addedTokens() {
    return addedTokens;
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
