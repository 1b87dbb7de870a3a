package dev.baton.model;

import java.io.InputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.filter.FilteringParserDelegate;
import tools.jackson.core.filter.TokenFilter;
import tools.jackson.databind.JsonNode;

/** What Baton needs of tokenizer.json besides encoding, with what its settings add. */
record TokenizerFile(
    Vocabulary vocabulary,
    Map<String, Integer> ids,
    NavigableMap<Integer, AddedToken> added,
    String digest) {
  /** Sixteen times the largest vocabulary in use; a wild id must not size an array. */
  private static final int MAX_TOKENS = 1 << 22;

  static TokenizerFile read(Path path, TokenizerSettings settings) {
    JsonFile file = new JsonFile(path, JsonFile.parse(path, TokenizerFile::withoutMerges));
    JsonFile model = file.object("model");
    if (!model.root().path("vocab").isObject()) {
      throw file.error(
          "tokenizer model \"" + model.text("type", "") + "\" is not supported; Baton has BPE");
    }
    Map<String, Integer> base = new HashMap<>();
    model.root().path("vocab").forEachEntry((token, id) -> base.put(token, id(file, id)));
    AddedTokens added = new AddedTokens(base);
    for (JsonNode token : file.list("added_tokens")) {
      id(file, token.path("id"));
      added.put(AddedToken.of(token, false));
    }
    Map<Integer, AddedToken> own = Map.copyOf(added.byId());
    settings.addTo(added);
    return new TokenizerFile(
        vocabulary(file, added),
        added.ids(),
        Collections.unmodifiableNavigableMap(added.byId()),
        digest(path, own.equals(added.byId()) ? Map.of() : added.byId()));
  }

  private static Vocabulary vocabulary(JsonFile file, AddedTokens added) {
    Map<String, Integer> ids = added.ids();
    BitSet special = new BitSet();
    Set<String> marks = AnswerMarks.among(ids.keySet());
    added
        .byId()
        .forEach(
            (id, token) -> special.set(id, token.special() && !marks.contains(token.content())));
    JsonNode decoder = file.root().path("decoder");
    List<String> steps = texts(decoder, "type");
    Spelling spelling = spelling(file, steps);
    byte[][] tokens = new byte[ids.values().stream().mapToInt(id -> id + 1).max().orElse(0)][];
    Arrays.fill(tokens, new byte[0]);
    ids.forEach((token, id) -> tokens[id] = spelling.bytes(token));
    boolean prefixesSpace =
        steps.contains("Strip")
            || (steps.contains("Metaspace") && !texts(decoder, "prepend_scheme").contains("never"));
    return new Vocabulary(tokens, special, prefixesSpace);
  }

  /** Covers the file's content, but not its indentation, line ends or escapes. */
  private static String digest(Path path, Map<Integer, AddedToken> amended) {
    return JsonFile.parse(
        path,
        in -> {
          Sha256 digest = new Sha256();
          try (JsonParser parser = JsonFile.JSON.createParser(in)) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
              digest.add(parser.getString());
            }
          }
          amended.entrySet().forEach(digest::add);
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

  static int id(JsonFile file, JsonNode id) {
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
