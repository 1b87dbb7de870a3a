package dev.baton.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class VocabularyTest {
  @TempDir Path scratch;

  @ParameterizedTest
  @MethodSource("dev.baton.model.TinyModel#names")
  void transformersIdsSpellTheMessagesThatTheyCameFrom(String name) {
    Vocabulary vocabulary = vocabulary(name);
    JsonNode cases =
        JsonFile.read(TinyModel.original(name).resolve("reference.json")).root().path("cases");
    assertThat(cases).isNotEmpty();
    for (JsonNode example : cases) {
      ByteArrayOutputStream text = new ByteArrayOutputStream();
      example.path("prompt").forEach(id -> text.writeBytes(vocabulary.bytes(id.asInt())));
      assertThat(text.toString(UTF_8))
          .contains(example.path("messages").findValuesAsString("content"));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"llama2", "llama3"})
  void everyByteHasAToken(String name) {
    Vocabulary vocabulary = vocabulary(name);
    assertThat(
            IntStream.range(0, vocabulary.size())
                .mapToObj(vocabulary::bytes)
                .filter(bytes -> bytes.length == 1)
                .map(bytes -> bytes[0])
                .distinct())
        .hasSize(256);
  }

  @Test
  void theTagsOfThinkingAndCallsAreTextEvenIfMarkedSpecial() throws IOException {
    TinyModel model = TinyModel.copy("qwen3", scratch);
    model.edit(
        "tokenizer.json",
        json -> json.get("added_tokens").forEach(token -> token.asObject().put("special", true)));

    assertThat(model.open().vocabulary().isSpecial(391)).isTrue();
    assertThat(model.open().vocabulary().isSpecial(392)).isFalse();
  }

  @Test
  void anAddedTokenIsSpecialOnlyIfItSaysSo() {
    Vocabulary vocabulary = vocabulary("qwen3");
    assertThat(vocabulary.bytes(391)).asString(UTF_8).isEqualTo("<|im_end|>");
    assertThat(vocabulary.isSpecial(391)).isTrue();
    assertThat(vocabulary.bytes(392)).asString(UTF_8).isEqualTo("<think>");
    assertThat(vocabulary.isSpecial(392)).isFalse();
  }

  @Test
  void idsThatPadTheModelSpellNothing() {
    assertThat(vocabulary("qwen2").size()).isEqualTo(392);
    assertThat(vocabulary("qwen2").bytes(399)).isEmpty();
  }

  @Test
  void onlyAMetaspaceTokenizerPrefixesASpace() {
    assertThat(vocabulary("llama2").prefixesSpace()).isTrue();
    assertThat(vocabulary("llama3").prefixesSpace()).isFalse();
  }

  @Test
  void theTokenizersDigestFollowsItsContentAndNotItsLayout() throws IOException {
    TinyModel model = TinyModel.copy("qwen2", scratch);
    String original = model.open().tokenizerDigest();
    assertThat(model.edit("tokenizer.json", _ -> {}).open().tokenizerDigest()).isEqualTo(original);
    model.edit("tokenizer.json", json -> json.withArray("/model/merges").remove(0));
    assertThat(model.open().tokenizerDigest()).isNotEqualTo(original);
  }

  @Test
  void aFolderWithoutTokenizerJsonIsToldHowToGetOne() throws IOException {
    TinyModel model = TinyModel.copy("llama2", scratch);
    Files.delete(model.file("tokenizer.json"));
    assertThatThrownBy(model::open).hasMessageContainingAll("tokenizer.json", "save_pretrained");
  }

  private static Vocabulary vocabulary(String name) {
    return ModelFolder.open(TinyModel.original(name)).vocabulary();
  }
}
