package dev.baton.text;

import dev.baton.model.ModelFolder;
import dev.baton.model.hub.Hub;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The tiny models and the default one, with transformers' answers. */
final class Models {
  static final JsonMapper JSON = new JsonMapper();

  static final String DEFAULT = "HuggingFaceTB/SmolLM2-135M-Instruct";
  private static final Path DATA = Path.of(System.getProperty("baton.root"), "testdata");
  private static final Map<String, ModelFolder> OPENED = new ConcurrentHashMap<>();

  private Models() {}

  static List<String> names() throws IOException {
    try (Stream<Path> folders = Files.list(DATA.resolve("models"))) {
      Stream<String> tiny = folders.map(folder -> folder.getFileName().toString()).sorted();
      return Stream.concat(tiny, Stream.of(DEFAULT)).toList();
    }
  }

  static ModelFolder folder(String name) {
    return OPENED.computeIfAbsent(name, _ -> ModelFolder.open(path(name)));
  }

  static JsonNode referenceCases(String name) {
    Path file =
        name.equals(DEFAULT)
            ? DATA.resolve("smollm2-reference.json")
            : path(name).resolve("reference.json");
    return JSON.readTree(file).path("cases");
  }

  /** Copies what a tiny model needs to open, which leaves out its chat template. */
  static void copy(String name, Path to) throws IOException {
    for (String file : List.of("config.json", "tokenizer.json", "tokenizer_config.json")) {
      Files.copy(path(name).resolve(file), to.resolve(file));
    }
  }

  private static Path path(String name) {
    return name.contains("/")
        ? Hub.fromEnvironment(System.getenv())
            .resolve(name, "main", Hub.Files.WITHOUT_WEIGHTS, (_, _, _) -> {})
        : DATA.resolve("models").resolve(name);
  }
}
