package dev.baton.model;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import tools.jackson.core.JacksonException;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** An object in one of a model's JSON files. Null counts as absent; errors name file and key. */
public record JsonFile(Path path, JsonNode root) {
  // Python writes Infinity and NaN bare.
  static final JsonMapper JSON =
      JsonMapper.builder().enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS).build();

  /** Beyond any model's width, depth, vocabulary or context; a wild size must not fill the heap. */
  public static final int MAX_COUNT = 1 << 24;

  public static JsonFile read(Path path) {
    JsonFile file = new JsonFile(path, parse(path, JSON::readTree));
    if (!file.root.isObject()) {
      throw file.error("expected a JSON object");
    }
    return file;
  }

  /** A missing file reads as an empty object. */
  public static JsonFile readIfPresent(Path path) {
    return Files.exists(path) ? read(path) : new JsonFile(path, JSON.createObjectNode());
  }

  static <T> T parse(Path path, Function<InputStream, T> parser) {
    try (InputStream in = Files.newInputStream(path)) {
      return parser.apply(in);
    } catch (NoSuchFileException e) {
      throw new ModelException(path + " is missing", e);
    } catch (IOException e) {
      throw new ModelException("Cannot read " + path + ": " + e, e);
    } catch (JacksonException e) {
      String line = e.getLocation() == null ? "" : " at line " + e.getLocation().getLineNr();
      throw new ModelException(path + " is not valid" + line + ": " + e.getOriginalMessage(), e);
    }
  }

  /** For settings that are not from a file. */
  public static JsonFile of(Map<String, ?> settings) {
    return new JsonFile(Path.of("config.json"), JSON.valueToTree(settings));
  }

  /** With these values for the keys that it lacks. A null that it has stays. */
  public JsonFile over(JsonFile defaults) {
    ObjectNode merged = JSON.createObjectNode();
    defaults.root.forEachEntry(merged::set);
    root.forEachEntry(merged::set);
    return new JsonFile(path, merged);
  }

  public boolean has(String key) {
    return root.hasNonNull(key);
  }

  public String text(String key, String otherwise) {
    require(key, !has(key) || root.path(key).isString(), "a string");
    return has(key) ? root.path(key).asString() : otherwise;
  }

  public JsonFile object(String key) {
    require(key, !has(key) || root.path(key).isObject(), "an object");
    return new JsonFile(path, root.path(key));
  }

  /** The elements of a list, or a lone value as a list of one. */
  public List<JsonNode> list(String key) {
    JsonNode value = root.path(key);
    return value.isArray() ? value.valueStream().toList() : has(key) ? List.of(value) : List.of();
  }

  public boolean flag(String key, boolean otherwise) {
    require(key, !has(key) || root.path(key).isBoolean(), "true or false");
    return has(key) ? root.path(key).asBoolean() : otherwise;
  }

  public int count(String key) {
    require(
        key,
        root.path(key).canConvertToInt()
            && root.path(key).asInt() > 0
            && root.path(key).asInt() <= MAX_COUNT,
        "a whole number from 1 to " + MAX_COUNT);
    return root.path(key).asInt();
  }

  public int count(String key, int otherwise) {
    return has(key) ? count(key) : otherwise;
  }

  public double positive(String key) {
    double value = root.path(key).isNumber() ? root.path(key).asDouble(0) : 0;
    require(
        key,
        (float) value > 0 && Float.isFinite((float) value),
        "a positive number that a float can hold");
    return value;
  }

  public double positive(String key, double otherwise) {
    return has(key) ? positive(key) : otherwise;
  }

  public ModelException error(String problem) {
    return new ModelException(path + ": " + problem);
  }

  private void require(String key, boolean holds, String kind) {
    if (!holds) {
      throw error(key + " must be " + kind + ", but is " + (has(key) ? root.path(key) : "missing"));
    }
  }
}
