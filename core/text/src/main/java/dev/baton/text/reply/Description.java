package dev.baton.text.reply;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** One entry in a file of formats. What it leaves out is empty. */
record Description(String name, JsonNode json) {
  /** In the file's order. */
  static <T> List<T> readAll(String resource, Function<Description, T> format) {
    try (InputStream in = Description.class.getResourceAsStream(resource)) {
      return JsonMapper.shared()
          .readTree(in)
          .propertyStream()
          .map(entry -> format.apply(new Description(entry.getKey(), entry.getValue())))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  String text(String key) {
    return json.path(key).asString("");
  }

  List<String> texts(String key) {
    return json.path(key).valueStream().map(JsonNode::asString).toList();
  }
}
