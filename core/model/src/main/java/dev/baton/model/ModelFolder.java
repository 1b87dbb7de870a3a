package dev.baton.model;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A model as transformers saves it. Immutable. Only {@link #mapWeights} needs weight files. */
public final class ModelFolder {
  private final Path path;
  private final ConfigFile config;
  private final LoadFormat loadFormat;
  private final @Nullable ModelTokens tokens;

  private ModelFolder(Path path, LoadFormat loadFormat) {
    this.path = path;
    this.loadFormat = loadFormat;
    if (HeadConfig.isIn(path)) {
      throw new ModelException(
          path + " is a drafter's head and no whole model; give it to --speculate");
    }
    JsonFile json = JsonFile.read(ConfigFile.in(path));
    config = ConfigFile.of(json);
    tokens = ModelTokens.areIn(path) ? ModelTokens.read(path, json, config().vocabSize()) : null;
    if (!loadFormat.isDummy()) {
      requireTokenizer();
    }
  }

  /** Reads and checks everything but the weights, or throws {@link ModelException}. */
  public static ModelFolder open(Path path) {
    return open(path, LoadFormat.AUTO);
  }

  /** With dummy weights the folder may lack a tokenizer. Whatever asks about tokens then throws. */
  public static ModelFolder open(Path path, LoadFormat loadFormat) {
    if (!Files.isDirectory(path)) {
      throw new ModelException(
          path + " is not a folder; name the folder that holds the model's config.json");
    }
    return new ModelFolder(path, loadFormat);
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

  public LoadFormat loadFormat() {
    return loadFormat;
  }

  public boolean hasTokenizer() {
    return tokens != null;
  }

  /** For a caller that would otherwise find out only after a long load. */
  public void requireTokenizer() {
    var _ = tokens();
  }

  /** From its files, or made up, as its load format says. The caller closes the result. */
  public Weights mapWeights() {
    return loadFormat.isDummy()
        ? config.randomWeights()
        : Weights.open(arena -> FileStore.open(path, arena), config.architecture());
  }

  /** Every id that config.json, generation_config.json or the tokenizer names as an end. */
  public Set<Integer> eosTokens() {
    return tokens().eos();
  }

  public String tokenizerDigest() {
    return tokens().digest();
  }

  public Vocabulary vocabulary() {
    return tokens().vocabulary();
  }

  /** The text of {@code bos_token}, {@code eos_token} and their like, by name. */
  public Map<String, String> namedTokens() {
    return tokens().named();
  }

  /** By id: those of tokenizer.json, and those that the files beside it add. */
  public NavigableMap<Integer, AddedToken> addedTokens() {
    return tokens().added();
  }

  private ModelTokens tokens() {
    if (tokens == null) {
      throw ModelTokens.absent(path);
    }
    return tokens;
  }
}
