package dev.baton.it.schema;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.text.schema.SchemaException;
import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Keywords in combinations that nobody would write. */
class RandomSchemasTest {
  private static final int ROUNDS = 400 * Integer.getInteger("baton.fuzz.scale", 1);

  /** {@code S} stands for a schema, {@code N} a count, {@code X} a number and {@code V} a value. */
  private static final List<String> KEYWORDS =
      List.of(
          """
          type:'object'; type:'array'; type:'string'; type:'integer'; type:['number','null']; \
          enum:[V,V,V,V]; const:V; anyOf:[S,S]; allOf:[S,S]; oneOf:[S,S]; not:S; $ref:'#/$defs/d'; \
          properties:{a:S,b:S}; properties:{b:S,'c"':{$ref:'#'}}; required:['a']; required:['b','z']; \
          additionalProperties:S; propertyNames:S; patternProperties:{'^a':S}; minProperties:N; \
          maxProperties:N; items:S; prefixItems:[S,S]; minItems:N; maxItems:N; uniqueItems:true; \
          items:{enum:[V,V,V]},uniqueItems:true; minLength:N; maxLength:N; pattern:'^a'; pattern:'b[^a]?'; \
          format:'date'; minimum:X; maximum:X; exclusiveMinimum:X; exclusiveMaximum:X; multipleOf:3; \
          if:S,then:S; if:S,then:S,else:S; dependentRequired:{a:['b']}; dependentSchemas:{b:S}; contains:S; \
          patternProperties:{'b$':S,z:S}; oneOf:[S,S,S]; \
          multipleOf:0.1; multipleOf:0.25; oneOf:[{type:'object',properties:{a:{const:V}},required:['a']},S]\
          """
              .split("; ", -1));

  private static final List<String> NUMBERS = List.of("0", "1", "-1", "2.5", "-0.25", "12", "1e3");
  private static final List<String> VALUES =
      List.of("1", "1.0", "3", "-2.5", "'a'", "'ab'", "''", "null", "true", "[1]", "{a:1}");
  private static final Pattern HOLE = Pattern.compile("\\b[SNXV]\\b");

  private final Random random = new Random(1);

  @Test
  void aSchemaIsRefusedOrAllItsAnswersValidate() {
    int answers = 0;
    int refused = 0;
    for (int round = 0; round < ROUNDS; round++) {
      String text = "{$defs:{d:%s},%s}".formatted(schema(2), keywords(0));
      try {
        answers +=
            Schemas.validateAnswers(
                Schemas.read(text), Speaker.TINY, "{\"ab\":[1,true]}", 4, random);
      } catch (SchemaException expected) {
        refused++;
      }
    }
    assertThat(refused).isStrictlyBetween(0, ROUNDS / 2);
    assertThat(answers).isGreaterThan(ROUNDS);
  }

  private String schema(int depth) {
    return depth > 2 || random.nextInt(10) == 0
        ? pick(List.of("true", "true", "false", "{type:'string'}", "{type:'integer'}"))
        : "{" + keywords(depth) + "}";
  }

  private String keywords(int depth) {
    String chosen =
        Stream.generate(() -> pick(KEYWORDS))
            .limit(1 + random.nextInt(4))
            .collect(Collectors.joining(","));
    return HOLE.matcher(chosen)
        .replaceAll(hole -> Matcher.quoteReplacement(fill(hole.group(), depth)));
  }

  private String fill(String hole, int depth) {
    return switch (hole) {
      case "S" -> schema(depth + 1);
      case "N" -> Integer.toString(random.nextInt(4));
      case "X" -> pick(NUMBERS);
      default -> pick(VALUES);
    };
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
