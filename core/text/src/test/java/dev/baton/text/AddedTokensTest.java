package dev.baton.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.model.ModelException;
import dev.baton.model.ModelFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Tokens that only the files beside tokenizer.json add. */
class AddedTokensTest {
  @TempDir Path folder;

  static Stream<Named<JsonNode>> recorded() {
    return Models.JSON
        .readTree(AddedTokensTest.class.getResourceAsStream("folders.json"))
        .valueStream()
        .map(entry -> Named.of(entry.get("name").asString(), entry));
  }

  @ParameterizedTest
  @MethodSource("recorded")
  void areEncodedAndDecodedAsInTransformers(JsonNode expected) throws IOException {
    ModelFolder model = with(expected.get("files"));
    try (Tokenizer tokenizer = Tokenizer.open(model)) {
      int[] ids = tokenizer.encode(expected.get("text").asString(), true);
      assertThat(ids).isEqualTo(Models.JSON.convertValue(expected.get("ids"), int[].class));
      OutputPipeline output =
          new OutputPipeline(
              model.vocabulary(), new OutputPipeline.Options(List.of(), 0, true, false, true));
      assertThat(IntStream.of(ids).mapToObj(output::accept).collect(Collectors.joining()))
          .isEqualTo(expected.get("shown").asString());
    }
  }

  @ParameterizedTest
  @CsvSource({"391, <|im_end|>, true", "392, <|note|>, false"})
  void changeTheDigestUnlessTokenizerJsonHasThem(int id, String token, boolean same)
      throws IOException {
    String digest =
        listing("'%d': {'content': '%s', 'special': true}".formatted(id, token)).tokenizerDigest();
    assertThat(digest.equals(Models.folder("qwen2").tokenizerDigest())).isEqualTo(same);
  }

  @Test
  void canEndAnAnswer() throws IOException {
    assertThat(with(Tokenizers.json("{'tokenizer_config.json': {'eos_token': '<x>'}}")).eosTokens())
        .contains(392);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          '390': {'content': '<x>'} => gives id 390 to <x>
          'x': {'content': '<x>'}   => must map ids
          '392': '<x>'              => must map ids
          """)
  void anAmbiguousEntryIsNamed(String entry, String cause) {
    assertThatThrownBy(() -> listing(entry))
        .isInstanceOf(ModelException.class)
        .hasMessageContainingAll("tokenizer_config.json", "added_tokens_decoder", cause);
  }

  private ModelFolder listing(String entry) throws IOException {
    return with(
        Tokenizers.json("{'tokenizer_config.json': {'added_tokens_decoder': {" + entry + "}}}"));
  }

  private ModelFolder with(JsonNode files) throws IOException {
    Models.copy("qwen2", folder);
    files.forEachEntry((name, keys) -> {
      Path file = folder.resolve(name);
      ObjectNode json =
          Files.exists(file)
              ? Models.JSON.readTree(file).asObject()
              : Models.JSON.createObjectNode();
      Models.JSON.writeValue(file, json.setAll(keys.asObject()));
    });
    return ModelFolder.open(folder);
  }
}
