package dev.baton.text;

import dev.baton.model.AddedToken;
import dev.baton.model.ModelFolder;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.function.Predicate;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * tokenizer.json as the native tokenizer gets it.
 *
 * @param composes whether it applies one of Unicode's normal forms
 */
record TokenizerJson(String json, boolean composes) {
  /**
   * Two noncharacters that the normalizer deletes. Added tokens are looked for before it runs, so a
   * spelling with these inside is tokenized as if no such token existed.
   */
  static final String BREAK = "\uFDD0\uFDD1";

  private static final JsonMapper JSON = JsonMapper.shared();

  static Path in(ModelFolder folder) {
    return folder.path().resolve("tokenizer.json");
  }

  /**
   * @param normalized which added tokens to look for after the normalizer
   */
  static TokenizerJson of(ModelFolder folder, Predicate<AddedToken> normalized) {
    StringWriter text = new StringWriter();
    ObjectNode steps = JSON.createObjectNode();
    try (JsonParser in = JSON.createParser(in(folder));
        JsonGenerator out = JSON.createGenerator(text)) {
      in.nextToken();
      out.writeStartObject();
      for (String name = in.nextName(); name != null; name = in.nextName()) {
        in.nextToken();
        if (name.equals("model")) {
          out.writeName(name).copyCurrentStructure(in); // As a tree it would take 100 MB.
        } else {
          steps.set(name, in.<JsonNode>readValueAsTree());
        }
      }
      edit(steps);
      steps.set("added_tokens", addedTokens(folder, normalized));
      steps.forEachEntry((name, value) -> out.writeName(name).writeTree(value));
    }
    boolean composes =
        steps.path("normalizer").findValuesAsString("type").stream()
            .anyMatch(type -> type.startsWith("NF"));
    return new TokenizerJson(text.toString(), composes);
  }

  private static void edit(ObjectNode steps) {
    // Left from training; transformers ignores them too.
    steps.putNull("truncation").putNull("padding");
    // A token's span must include its spaces.
    steps.findParents("trim_offsets").forEach(step -> step.asObject().put("trim_offsets", false));
    JsonNode own = steps.path("normalizer");
    ArrayNode normalizers =
        steps.putObject("normalizer").put("type", "Sequence").putArray("normalizers");
    ObjectNode deletion = normalizers.addObject().put("type", "Replace").put("content", "");
    deletion.putObject("pattern").put("String", BREAK);
    if (own.isObject()) {
      normalizers.add(own);
    }
  }

  private static ArrayNode addedTokens(ModelFolder folder, Predicate<AddedToken> normalized) {
    ArrayNode tokens = JSON.createArrayNode();
    folder
        .addedTokens()
        .forEach((id, token) ->
            tokens
                .addObject()
                .put("id", id)
                .put("content", token.content())
                .put("special", token.special())
                .put("normalized", normalized.test(token))
                .put("lstrip", token.lstrip())
                .put("rstrip", token.rstrip())
                .put("single_word", token.singleWord()));
    return tokens;
  }
}
