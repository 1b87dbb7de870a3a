package dev.baton.model;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** A copy of one of the tiny models, for a test to alter. */
record TinyModel(Path path) {
  static Path original(String name) {
    return Path.of(System.getProperty("baton.root"), "testdata", "models", name);
  }

  static Stream<String> names() {
    return Stream.of(original("").toFile().list()).sorted();
  }

  static TinyModel copy(String name, Path parent) throws IOException {
    Path copy = Files.createTempDirectory(parent, "model");
    try (Stream<Path> files = Files.list(original(name))) {
      for (Path file : files.toList()) {
        Files.copy(file, copy.resolve(file.getFileName()));
      }
    }
    return new TinyModel(copy);
  }

  Path file(String name) {
    return path.resolve(name);
  }

  /** Sets the given members, which are written with single quotes. */
  TinyModel set(String file, String members) {
    var changes = (ObjectNode) JsonFile.JSON.readTree("{" + members.replace('\'', '"') + "}");
    return edit(file, json -> json.setAll(changes));
  }

  TinyModel edit(String file, Consumer<ObjectNode> change) {
    var json = (ObjectNode) JsonFile.readIfPresent(file(file)).root();
    change.accept(json);
    JsonFile.JSON.writeValue(file(file), json);
    return this;
  }

  StoredTensors tensors(String file) throws IOException {
    byte[] bytes = Files.readAllBytes(file(file));
    int length = (int) ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getLong();
    StoredTensors tensors = new StoredTensors();
    JsonFile.JSON
        .readTree(bytes, 8, length)
        .forEachEntry((name, entry) -> {
          if (entry.has("dtype")) {
            int from = 8 + length + entry.path("data_offsets").path(0).asInt();
            int to = 8 + length + entry.path("data_offsets").path(1).asInt();
            var stored =
                new StoredTensors.Entry((ObjectNode) entry, Arrays.copyOfRange(bytes, from, to));
            tensors.byName.put(name, stored);
          }
        });
    return tensors;
  }

  ModelFolder open() {
    return ModelFolder.open(path);
  }

  String digest() {
    try (Weights weights = open().mapWeights()) {
      return weights.digest();
    }
  }
}
