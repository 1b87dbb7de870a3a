package dev.baton.model;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** The tokens that the files beside tokenizer.json name or add, as transformers reads them. */
final class TokenizerSettings {
  private static final String DECODER = "added_tokens_decoder";
  private static final String EXTRA = "extra_special_tokens";
  private static final String ADDITIONAL = "additional_special_tokens";

  /** transformers adds these first, in this order, which decides their ids. */
  private static final List<String> USUAL_NAMES =
      List.of(
          "bos_token",
          "eos_token",
          "unk_token",
          "sep_token",
          "pad_token",
          "cls_token",
          "mask_token");

  private final Path folder;
  private final JsonFile settings;
  private final JsonFile legacy;

  TokenizerSettings(Path folder) {
    this.folder = folder;
    settings = JsonFile.readIfPresent(folder.resolve("tokenizer_config.json"));
    legacy = JsonFile.readIfPresent(folder.resolve("special_tokens_map.json"));
  }

  /** The text of {@code bos_token} and its like, by name. */
  Map<String, String> namedTokens() {
    return named(settings.has(DECODER) ? List.of(legacy, settings) : List.of(settings, legacy))
        .entrySet()
        .stream()
        .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, e -> e.getValue().content()));
  }

  /** Settings that list their added tokens are trusted alone. Else the two older files count. */
  void addTo(AddedTokens tokens) {
    if (settings.has(DECODER)) {
      addListed(tokens);
      specials(List.of(settings)).forEach(tokens::putIfAbsent);
    } else {
      List<AddedToken> specials = specials(List.of(settings, legacy));
      addLegacy(tokens, specials.stream().map(AddedToken::content).toList());
      specials.forEach(tokens::putIfAbsent);
    }
  }

  private void addListed(AddedTokens tokens) {
    NavigableMap<Integer, AddedToken> listed = new TreeMap<>();
    for (var entry : settings.object(DECODER).root().properties()) {
      if (!entry.getKey().matches("\\d{1,9}") || !entry.getValue().path("content").isString()) {
        throw settings.error(DECODER + " must map ids to objects with a content, but has " + entry);
      }
      listed.put(Integer.valueOf(entry.getKey()), AddedToken.of(entry.getValue(), false));
    }
    listed.forEach((id, token) -> {
      // transformers renames the token or gives it a new id, depending on the tokenizer's class.
      if (!tokens.ids().containsKey(token.content()) && tokens.ids().containsValue(id)) {
        throw settings.error(
            "%s gives id %d to %s, but tokenizer.json has another token there; make them agree"
                .formatted(DECODER, id, token.content()));
      }
      tokens.put(token);
    });
  }

  private void addLegacy(AddedTokens tokens, List<String> specials) {
    JsonFile file = JsonFile.readIfPresent(folder.resolve("added_tokens.json"));
    NavigableMap<Integer, String> listed = new TreeMap<>();
    file.root().forEachEntry((content, id) -> listed.put(TokenizerFile.id(file, id), content));
    listed.keySet().removeAll(tokens.byId().keySet());
    for (String content : listed.values()) {
      boolean special = specials.contains(content);
      tokens.putIfAbsent(new AddedToken(content, special, !special, false, false, false));
    }
  }

  private static List<AddedToken> specials(List<JsonFile> files) {
    Map<String, AddedToken> named = named(files);
    List<AddedToken> specials = new ArrayList<>();
    USUAL_NAMES.stream().filter(named::containsKey).map(named::remove).forEach(specials::add);
    specials.addAll(named.values());
    files.stream()
        .flatMap(file -> List.of(EXTRA, ADDITIONAL).stream().map(file.root()::path))
        .filter(list -> list.isArray() && !list.isEmpty())
        .findFirst()
        .ifPresent(list -> list.forEach(token -> specials.add(AddedToken.of(token, true))));
    return specials;
  }

  /** The later file wins. */
  private static Map<String, AddedToken> named(List<JsonFile> files) {
    Map<String, AddedToken> tokens = new LinkedHashMap<>();
    for (JsonFile file : files) {
      file.root()
          .forEachEntry((name, value) -> {
            if (name.endsWith("_token") && isToken(value)) {
              tokens.put(name, AddedToken.of(value, true));
            }
          });
      file.root()
          .path(EXTRA)
          .forEachEntry((name, value) -> tokens.put(name, AddedToken.of(value, true)));
    }
    return tokens;
  }

  private static boolean isToken(JsonNode value) {
    return value.isString() || value.path("content").isString();
  }
}
