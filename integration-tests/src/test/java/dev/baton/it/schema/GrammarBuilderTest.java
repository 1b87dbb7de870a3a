package dev.baton.it.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.protocol.grammar.Grammar;
import dev.baton.text.schema.GrammarBuilder;
import dev.baton.text.schema.GrammarBuilder.Part;
import dev.baton.text.schema.SchemaException;
import dev.baton.text.schema.SchemaLimits;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GrammarBuilderTest {
  private final GrammarBuilder builder = new GrammarBuilder(SchemaLimits.DEFAULT);
  private final Random random = new Random(1);

  @Test
  void textEndsAtTheFirstOfItsLiteralEvenAfterAFalseStart() {
    assertThat(texts(builder.sequence(builder.through("aab"), builder.literal("!"))))
        .accepts("aab!", "é\naaab!", "abaab!")
        .rejects("aab", "aabaab!", "ab!");
  }

  @Test
  void textCanAvoidALiteralAnywhereOrAtItsStart() {
    assertThat(texts(builder.without("<t>"))).accepts("", "<t", "<<t >").rejects("<t>", "a<<t>b");
    assertThat(texts(builder.notStartingWith("{"))).accepts("", " ", "a{").rejects("{", " \n{}");
  }

  @Test
  void aRegexMatchesTheWholeText() {
    assertThat(texts(builder.regex("\\d{2}|é\"+")))
        .accepts("12", "é\"\"")
        .rejects("123", "a12", "");
    assertThat(texts(builder.regex("^(?!ab)\\w+$"))).accepts("ba").rejects("abc", "b\n");
    assertThatThrownBy(() -> builder.regex("a^b")).hasMessage("\"regex\" matches nothing");
    assertThatThrownBy(() -> builder.regex("(a")).hasMessageStartingWith("\"regex\" is not a");
  }

  @Test
  void literalsStandAsTheyAre() {
    assertThat(texts(builder.literals(List.of("no", "not \"so\"", "a.b", "no", "😀", "😁"))))
        .accepts("no", "not \"so\"", "a.b", "😁")
        .rejects("", "not", "\"no\"", "axb");
    assertThatThrownBy(() -> builder.literals(List.of())).hasMessage("\"choice\" is empty");
  }

  @Test
  void eachSchemaInAGrammarResolvesItsOwnReferences() {
    Part one = builder.json(Schemas.read("{$ref:'#/$defs/v',$defs:{v:{const:1}}}"));
    Part two = builder.json(Schemas.read("{$ref:'#/$defs/v',$defs:{v:{const:2}}}"));
    assertThat(texts(builder.sequence(builder.repeat(one, 1, 2), builder.optional(two))))
        .accepts("1", "112")
        .rejects("", "2", "111");
  }

  @Test
  void argumentsAreAlwaysAnObject() {
    assertThat(texts(builder.object(Schemas.read("{}"))))
        .accepts("{}", "{\"a\": [1.5e3, null]}")
        .rejects("[]", "1");
    assertThat(texts(builder.object(Schemas.read("{properties:{}}"))))
        .accepts("{}")
        .rejects("{\"a\":1}");
    assertThatThrownBy(() -> builder.object(Schemas.read("{type:'string'}")))
        .hasMessage("the schema at # cannot be satisfied");
  }

  @Test
  void whitespaceAndDigitsCannotGoOnForEver() {
    assertThat(texts(builder.json(Schemas.read("{items:{type:'number'}}"))))
        .accepts("[\n" + " ".repeat(32) + "9".repeat(19) + "." + "9".repeat(20) + "\n]")
        .rejects(
            "[  ]",
            "[\n\n\n]",
            "[\n" + " ".repeat(33) + "]",
            "[] ",
            "[" + "9".repeat(20) + "]",
            "[0." + "9".repeat(21) + "]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {properties:{'a/b':{maxContains:1}}}        | "maxContains" at #/properties/a~1b is not supported
          {items:{$ref:'#/$defs/x'},$defs:{x:{unevaluatedItems:false}}} | "unevaluatedItems" at #/$defs/x is not supported
          {items:{type:'string'},uniqueItems:true}    | "uniqueItems" at # is supported only for items from an enum
          {type:'object',minProperties:2}             | "minProperties" at # is not supported above
          {required:['a','b'],oneOf:[{required:['a']},{required:['b']}]} | the schema at # has no value that is sure to fail #/oneOf/0
          {not:{$ref:'#'}}                            | the schema at #/not is in a loop of negations
          {$ref:'other.json'}                         | "$ref" at # must be "#" or a pointer
          {$ref:'#/nowhere'}                          | "$ref" at # points to nothing
          {$ref:'#'}                                  | "$ref" at # is in a loop
          {type:'str'}                                | "type" at # must be one of JSON's types
          {properties:{a:{required:true}}}            | "required" at #/properties/a must be a list of names
          {properties:{a:'string'}}                   | the schema at #/properties/a must be an object
          {type:'string',format:'json-string'}        | "format" at # is not one that is supported
          {pattern:'(?<=a)b'}                         | "pattern" at # has a lookbehind
          {pattern:'(a'}                              | "pattern" at # is not a regular expression
          {pattern:'a.{30}$'}                         | "pattern" at # takes the grammar over its limit
          {multipleOf:0.3}                            | "multipleOf" at # must be a small integer, a power of ten or a divisor of 1
          {required:['a'],properties:{a:{minimum:2,maximum:1}}} | the schema at #/properties/a cannot be satisfied
          {required:['a'],properties:{a:{$ref:'#'}}}  | the schema at # cannot be satisfied
          """)
  void aRefusalNamesTheKeywordAndItsPlace(String schema, String message) {
    assertThatThrownBy(() -> builder.json(Schemas.read(schema)))
        .isInstanceOf(SchemaException.class)
        .hasMessageStartingWith(message);
  }

  @Test
  void theLimitsAdmitLargeSchemasAndRefuseExplosions() {
    Schemas.compile(Schemas.read("{items:".repeat(31) + "{type:'null'}" + "}".repeat(31)));
    Schemas.compile(Schemas.read("{enum:[" + many(5000, "'value number %d'") + "]}"));
    Schemas.compile(
        Schemas.read("{properties:{" + many(2000, "field%d:{type:['string','null']}") + "}}"));
    Schemas.compile(
        Schemas.read(
            "{oneOf:["
                + many(60, "{type:'object',required:['k','v'],properties:{k:{const:%d}}}")
                + "]}"));
    assertThatThrownBy(() ->
            Schemas.compile(Schemas.read("{items:".repeat(32) + "{type:'null'}" + "}".repeat(32))))
        .hasMessageEndingWith("is nested over 32 deep");
    assertThatThrownBy(() ->
            Schemas.compile(
                Schemas.read("{allOf:[" + many(40, "{anyOf:[{minimum:%d},{type:'null'}]}") + "]}")))
        .hasMessageEndingWith("is too complex to compile");
    assertThatThrownBy(() -> builder.literal("a".repeat(Grammar.MAX_WORDS)))
        .hasMessageContaining("over its limit");
  }

  private static String many(int count, String format) {
    return IntStream.range(0, count).mapToObj(format::formatted).collect(Collectors.joining(","));
  }

  private Predicate<String> texts(Part part) {
    Grammar grammar = builder.build(part);
    return text -> Speaker.TINY.accepts(grammar, text, random);
  }
}
