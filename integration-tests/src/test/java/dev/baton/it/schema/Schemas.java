package dev.baton.it.schema;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.protocol.grammar.Grammar;
import dev.baton.text.schema.GrammarBuilder;
import dev.baton.text.schema.SchemaLimits;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.json.JsonMapper;

/** Reads and compiles schemas, and checks answers with a validator that is not Baton's. */
final class Schemas {
  private static final JsonMapper LENIENT =
      JsonMapper.builder()
          .enable(
              JsonReadFeature.ALLOW_SINGLE_QUOTES, JsonReadFeature.ALLOW_UNQUOTED_PROPERTY_NAMES)
          .build();
  private static final JsonMapper EXACT =
      JsonMapper.builder().enable(JsonNodeFeature.USE_BIG_DECIMAL_FOR_FLOATS).build();

  private Schemas() {}

  /** Names need no quotes, and strings may have single ones. */
  static JsonNode read(String text) {
    return LENIENT.readTree(text);
  }

  static Grammar compile(JsonNode schema) {
    GrammarBuilder builder = new GrammarBuilder(SchemaLimits.DEFAULT);
    return builder.build(builder.json(schema));
  }

  /** Validates random answers, and returns how many of the attempts at one came to an end. */
  static int validateAnswers(
      JsonNode schema, Speaker speaker, String hint, int attempts, Random random) {
    Grammar grammar = compile(schema);
    var validator = Validators.of(schema);
    List<String> answers =
        Stream.generate(() -> speaker.babble(grammar, hint, random))
            .limit(attempts)
            .flatMap(Optional::stream)
            .toList();
    for (String answer : answers) {
      assertThat(validator.validate(EXACT.readTree(answer)))
          .as("%s under %s", answer, schema)
          .isEmpty();
    }
    return answers.size();
  }
}
