package dev.baton.it.schema;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.model.hub.Hub;
import dev.baton.protocol.grammar.Grammar;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Schemas as Pydantic, Zod and the OpenAI clients wrote them. */
class RealSchemasTest {
  private static final Speaker DEFAULT_MODEL =
      new Speaker(
          Hub.fromEnvironment(System.getenv())
              .resolve(
                  "HuggingFaceTB/SmolLM2-135M-Instruct",
                  "main",
                  Hub.Files.WITHOUT_WEIGHTS,
                  (_, _, _) -> {}));

  private final Random random = new Random(1);

  static Stream<Named<JsonNode>> examples() {
    Path folder = Path.of(System.getProperty("baton.root"), "testdata/schemas");
    return Stream.of("pydantic.json", "zod.json")
        .flatMap(file -> JsonMapper.shared().readTree(folder.resolve(file)).propertyStream())
        .map(entry -> Named.of(entry.getKey(), entry.getValue()));
  }

  static Stream<Named<JsonNode>> trips() {
    return examples().filter(named -> named.getName().contains("Trip"));
  }

  @ParameterizedTest
  @MethodSource("examples")
  void everyWalkThroughTheMasksValidates(JsonNode example) {
    String hint = example.get("value").toString();
    assertThat(Schemas.validateAnswers(example.get("schema"), Speaker.TINY, hint, 12, random))
        .isGreaterThan(3);
  }

  @ParameterizedTest
  @MethodSource("examples")
  void theLibrarysOwnValueIsAcceptedHoweverItFallsIntoTokens(JsonNode example) {
    Grammar grammar = Schemas.compile(example.get("schema"));
    String compact = example.get("value").toString();
    String indented = example.get("value").toPrettyString().replace("\" : ", "\": ");
    for (int round = 0; round < 10; round++) {
      for (String text : List.of(compact, indented)) {
        assertThat(DEFAULT_MODEL.accepts(grammar, text, random)).as(text).isTrue();
        assertThat(
                DEFAULT_MODEL.accepts(
                    grammar, text.substring(0, random.nextInt(text.length())), random))
            .isFalse();
      }
    }
  }

  @ParameterizedTest
  @MethodSource("trips")
  void walksValidateOverARealVocabularyToo(JsonNode example) {
    assertThat(
            Schemas.validateAnswers(
                example.get("schema"), DEFAULT_MODEL, example.get("value").toString(), 1, random))
        .isPositive();
  }
}
