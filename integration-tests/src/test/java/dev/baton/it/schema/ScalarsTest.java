package dev.baton.it.schema;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.protocol.grammar.Grammar;
import dev.baton.text.schema.SchemaException;
import java.math.BigDecimal;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;

/** Patterns and bounds admit no less than they should, as well as no more. */
class ScalarsTest {
  private static final List<String> ATOMS =
      List.of("a", "b", "é", ".", "[ab]", "[^a]", "\\d", "\\W", "\\\"");
  private static final List<String> COUNTS =
      List.of("", "", "", "?", "*", "+", "{2}", "{1,2}", "*?");

  private final Random random = new Random(1);

  @Test
  void aPatternAdmitsTheStringsInWhichJavaFindsIt() {
    for (int round = 0; round < 150; round++) {
      String pattern = pick(List.of("", "^", "^")) + regex(0) + pick(List.of("", "$", "$"));
      Predicate<String> admits =
          admitted(JsonNodeFactory.instance.objectNode().put("pattern", pattern));
      for (int trial = 0; trial < 40; trial++) {
        String text =
            Stream.generate(() -> pick(List.of("a", "a", "b", "é", "1", "\"", "😀")))
                .limit(random.nextInt(5))
                .collect(Collectors.joining());
        assertThat(admits.test(JsonNodeFactory.instance.stringNode(text).toString()))
            .as("%s in %s", pattern, text)
            .isEqualTo(Pattern.compile(pattern).matcher(text).find());
      }
    }
  }

  @Test
  void boundsAdmitExactlyTheNumbersBetweenThem() {
    for (int round = 0; round < 150; round++) {
      BigDecimal least = number();
      BigDecimal below = least.add(number().abs());
      boolean whole = random.nextBoolean();
      String schema =
          "{type:'%s',minimum:%s,exclusiveMaximum:%s}"
              .formatted(whole ? "integer" : "number", least, below);
      Predicate<String> admits = admitted(Schemas.read(schema));
      for (int trial = 0; trial < 40; trial++) {
        BigDecimal value =
            pick(List.of(least, below, number()))
                .add(BigDecimal.valueOf(random.nextInt(-1, 2), random.nextInt(3)))
                .stripTrailingZeros();
        assertThat(admits.test(value.toPlainString()))
            .as("%s under %s", value, schema)
            .isEqualTo(
                value.compareTo(least) >= 0
                    && value.compareTo(below) < 0
                    && (!whole || value.scale() <= 0));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "date",
        "time",
        "date-time",
        "duration",
        "uuid",
        "email",
        "hostname",
        "uri",
        "uri-reference",
        "ipv4",
        "ipv6",
        "json-pointer",
        "relative-json-pointer",
        "uri-template",
        "regex"
      })
  void aFormatsStringsValidate(String format) {
    JsonNode schema = Schemas.read("{type:'string',format:'%s'}".formatted(format));
    assertThat(
            Schemas.validateAnswers(
                schema, Speaker.TINY, "a-b.c@d.org:0/02-29 urn:a://1.2.3.4?#%", 60, random))
        .isGreaterThan(50);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
              {type:'string',maxLength:2}              | "😀\\ud83d\\ude00" | "abc"
              {type:'string'}                          | "\\u00e9\\/"       | "\\ud83d"
              {type:'integer',multipleOf:7}            | -1001              | 1002
              {type:'integer',multipleOf:2500}         | 7500               | 7250
              {type:'number',multipleOf:0.01}          | 1.25               | 1.255
              {type:'number',multipleOf:0.5}           | 4.5                | 4.2
              {type:'number',multipleOf:0.25}          | -0.50              | 0.7
              {type:'integer',multipleOf:0.5}          | 3                  | 3.5
              {type:'string',nullable:true}            | null               | 1
              {type:'string',nullable:false}           | "a"                | null
              {format:'ipvanyinterface'}               | "10.0.0.7/24"      | "10.0.0.7/33"
              {format:'base64url'}                     | "a_-b"             | "a+/b"
              {format:'fraction'}                      | "-3/4"             | "3/0"
              {format:'file-path'}                     | "a/b.txt"          | 1
              {minimum:1,exclusiveMinimum:true}        | 1.5                | 1
              {pattern:'^[\\\\p{L} ]{1,80}$'}          | "Åse 北"           | "A1"
          {format:'time',pattern:'^10:30$'}        | "10:30"            | "10:30:00Z"
          {format:'uri',pattern:'^s3:'}            | "s3://b/k?v#f"     | "s3://b/ k"
          {enum:['a','ab',1,12]}                   | 1                  | "b"
              {items:{enum:[1,2,3]},uniqueItems:true}  | [3,1,2]            | [3,1,3]
              {properties:{a:{},b:{}},required:['b']}  | {"b":1}            | {"b":1,"c":1}
              {pattern:'^(?!^[-+.]*$)[+-]?[0-9.]*$'}   | "-1.5"             | "-."
          """)
  void aKeywordTellsNeighboursApart(String schema, String valid, String invalid) {
    assertThat(admitted(Schemas.read(schema))).accepts(valid).rejects(invalid);
  }

  private Predicate<String> admitted(JsonNode schema) {
    try {
      Grammar grammar = Schemas.compile(schema);
      return text -> Speaker.TINY.accepts(grammar, text, random);
    } catch (SchemaException refusal) {
      assertThat(refusal).hasMessageEndingWith("cannot be satisfied");
      return _ -> false;
    }
  }

  private String regex(int depth) {
    StringBuilder regex = new StringBuilder();
    for (int pieces = 1 + random.nextInt(2); pieces > 0; pieces--) {
      regex.append(
          switch (depth < 2 ? random.nextInt(depth == 0 ? 6 : 5) : 1) {
            case 0 -> "(" + regex(depth + 1) + "|" + regex(depth + 1) + ")" + pick(COUNTS);
            case 5 -> pick(List.of("(?=", "(?!")) + regex(depth + 1) + ")";
            default -> pick(ATOMS) + pick(COUNTS);
          });
    }
    return regex.toString();
  }

  private BigDecimal number() {
    return BigDecimal.valueOf(random.nextInt(-1200, 1200), random.nextInt(4));
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
