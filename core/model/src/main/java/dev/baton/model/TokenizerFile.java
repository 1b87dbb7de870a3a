package dev.baton.model;

import java.io.InputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.filter.FilteringParserDelegate;
import tools.jackson.core.filter.TokenFilter;
import tools.jackson.databind.JsonNode;

/** What Baton needs of tokenizer.json besides encoding. */
record TokenizerFile(Vocabulary vocabulary, Map<String, Integer> ids) {
  /** Some models mark these special, but an answer cannot be read or constrained without them. */
  private static final Set<String> TAGS =
      Set.of("<think>", "</think>", "<tool_call>", "</tool_call>");

  /** Sixteen times the largest vocabulary in use; a wild id must not size an array. */
  private static final int MAX_TOKENS = 1 << 22;

  static TokenizerFile read(Path path) {
    JsonFile file = new JsonFile(path, JsonFile.parse(path, TokenizerFile::withoutMerges));
    JsonFile model = file.object("model");
    if (!model.root().path("vocab").isObject()) {
      throw file.error(
          "tokenizer model \"" + model.text("type", "") + "\" is not supported; Baton has BPE");
    }
    Map<String, Integer> ids = new HashMap<>();
    model.root().path("vocab").forEachEntry((token, id) -> ids.put(token, id(file, id)));
    BitSet special = new BitSet();
    Map<Integer, String> added = new HashMap<>();
    for (JsonNode token : file.list("added_tokens")) {
      int id = id(file, token.path("id"));
      added.put(id, token.path("content").asString(""));
      special.set(id, token.path("special").asBoolean(false) && !TAGS.contains(added.get(id)));
    }
    added.forEach((id, token) -> ids.put(token, id));

    JsonNode decoder = file.root().path("decoder");
    List<String> steps = texts(decoder, "type");
    Spelling spelling = spelling(file, steps);
    byte[][] tokens = new byte[ids.values().stream().mapToInt(id -> id + 1).max().orElse(0)][];
    Arrays.fill(tokens, new byte[0]);
    ids.forEach((token, id) -> tokens[id] = spelling.bytes(added.getOrDefault(id, token)));
    boolean prefixesSpace =
        steps.contains("Strip")
            || (steps.contains("Metaspace") && !texts(decoder, "prepend_scheme").contains("never"));
    return new TokenizerFile(new Vocabulary(tokens, special, prefixesSpace), ids);
  }

  /** Covers the file's content, but not its indentation, line ends or escapes. */
  static String digest(Path path) {
    return JsonFile.parse(
        path,
        in -> {
          Sha256 digest = new Sha256();
          try (JsonParser parser = JsonFile.JSON.createParser(in)) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
              digest.add(parser.getString());
            }
          }
          return digest.hex();
        });
  }

  private static List<String> texts(JsonNode tree, String key) {
    return tree.findValues(key).stream().map(value -> value.asString("")).toList();
  }

  private static Spelling spelling(JsonFile file, Collection<String> steps) {
    if (steps.contains("ByteLevel")) {
      return Spelling.BYTE_LEVEL;
    }
    if (steps.contains("ByteFallback") || steps.contains("Metaspace")) {
      return Spelling.METASPACE;
    }
    throw file.error(
        "decoder " + steps + " is not supported; Baton has ByteLevel, Metaspace and ByteFallback");
  }

  private static int id(JsonFile file, JsonNode id) {
    if (!id.isInt() || id.asInt() < 0 || id.asInt() >= MAX_TOKENS) {
      throw file.error(id + " is not a token id");
    }
    return id.asInt();
  }

  /** The merges are most of the file, and as a tree would take tens of megabytes of heap. */
  private static JsonNode withoutMerges(InputStream in) {
    TokenFilter filter =
        new TokenFilter() {
          @Override
          public @Nullable TokenFilter includeProperty(String name) {
            return switch (name) {
              case "model" -> this;
              case "merges" -> null;
              default -> INCLUDE_ALL;
            };
          }
        };
    try (JsonParser parser =
        new FilteringParserDelegate(
            JsonFile.JSON.createParser(in),
            filter,
            TokenFilter.Inclusion.INCLUDE_ALL_AND_PATH,
            true)) {
      return Objects.requireNonNullElse(
          JsonFile.JSON.readTree(parser), JsonFile.JSON.missingNode());
    }
  }
}
