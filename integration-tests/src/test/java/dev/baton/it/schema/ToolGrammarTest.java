package dev.baton.it.schema;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.protocol.grammar.Grammar;
import dev.baton.text.reply.ArgumentTypes;
import dev.baton.text.reply.Delta;
import dev.baton.text.reply.ReasoningFormat;
import dev.baton.text.reply.ReplyFormat;
import dev.baton.text.reply.ReplyFormat.Binding;
import dev.baton.text.reply.ReplyGrammar;
import dev.baton.text.reply.ReplyReader;
import dev.baton.text.reply.Thinking;
import dev.baton.text.reply.ToolFormat;
import dev.baton.text.schema.GrammarBuilder;
import dev.baton.text.schema.GrammarBuilder.Part;
import dev.baton.text.schema.SchemaLimits;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Whatever a model says under a format's grammar, the parser reads calls that fit their schema. */
class ToolGrammarTest {
  private static final int ANSWERS = 8;
  private static final JsonNode SCHEMA =
      Schemas.read(
          """
          {type: 'object', required: ['text', 'zip', 'count'], additionalProperties: false,
           $defs: {row: {properties: {a: {type: 'boolean'}}, required: ['a'], type: 'object'}},
           properties: {
             text: {type: 'string', maxLength: 20}, zip: {type: 'string', pattern: '^[0-9]{2}$'},
             count: {type: 'integer', minimum: 1, maximum: 9}, mode: {enum: ['7', 'up']},
             note: {type: ['string', 'null'], maxLength: 2000},
             rows: {type: 'array', items: {$ref: '#/$defs/row'}, maxItems: 2}}}
          """);

  private final Random random = new Random(1);

  static Stream<String> formats() {
    return ToolFormat.ALL.stream().map(ToolFormat::name);
  }

  @ParameterizedTest
  @MethodSource("formats")
  void aForcedCallIsReadWholeAndValid(String name) {
    ReplyFormat format = format(name, Thinking.NONE);
    Grammar grammar = grammar(format, ReplyGrammar::calls);
    ToolFormat calls = format.calls();
    String hint = calls.afterArguments() + (calls.tags() == null ? "" : calls.tags().afterValue());
    List<String> answers =
        Stream.generate(() -> Speaker.TINY.babble(grammar, hint, random))
            .limit(4 * ANSWERS)
            .flatMap(Optional::stream)
            .limit(ANSWERS)
            .toList();

    assertThat(answers).hasSize(ANSWERS);
    for (String answer : answers) {
      ReplyReader reader = new ReplyReader(format);
      for (Delta delta : reader.finish(answer, true)) {
        if (delta instanceof Delta.Arguments(_, String json)) {
          assertThat(Validators.of(SCHEMA).validate(JsonMapper.shared().readTree(json)))
              .as(answer)
              .isEmpty();
        } else {
          assertThat(delta).as(answer).isInstanceOf(Delta.Call.class);
        }
      }
      assertThat(reader.hasCalled()).as(answer).isTrue();
    }
  }

  /** Here ' stands for a quotation mark, ~ for a line break, and T for a thought of Harmony's. */
  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '"',
      textBlock =
          """
          qwen-xml => Wait.~<tool_call>~<function=put>~<parameter=text>~<b>'~~</parameter>~<parameter=zip>~01~</parameter>~<parameter=count>~7~</parameter>~</function>~</tool_call> => true
          qwen-xml => <tool_call>~<function=put>~</function>~</tool_call> => false
          qwen-xml => <tool_call>~<function=now>~<parameter=a>~b~</parameter>~</function>~</tool_call> => true
          glm-4.5  => ~<think>Hm.</think>~<tool_call>now~</tool_call>~<tool_call>now~</tool_call> => true
          glm-4.7  => <tool_call>other</tool_call> => false
          mistral-list => [TOOL_CALLS] [{'name': 'now', 'arguments': {}}] => true
          granite-3 => <tool_call>[{'name': 'now', 'arguments': {}}] => true
          granite-3 => <tool_call>[{'name': 'put', 'arguments': {}}] => false
          harmony  => T<|channel|>final<|message|>Hi => true
          harmony  => T<|channel|>commentary to=functions.now <|constrain|>json<|message|>{} => true
          harmony  => T<|channel|>analysis to=functions.put<|message|>{} => false
          harmony  => THi => false
          """)
  void aStrictToolLeavesTheModelItsOwnWayToAnswer(String name, String answer, boolean fits) {
    String text =
        answer
            .replaceFirst("^T", "<|channel|>analysis<|message|>Hm.<|end|><|start|>assistant")
            .replace('\'', '"')
            .replace('~', '\n');
    Grammar grammar =
        grammar(
            format(name, Thinking.POSSIBLE),
            (reply, calls) -> reply.textOrCalls(List.of(calls.getFirst(), reply.call("now"))));

    assertThat(Speaker.TINY.accepts(grammar, text, random)).isEqualTo(fits);
  }

  private static ReplyFormat format(String name, Thinking thinking) {
    ReasoningFormat reasoning =
        ReasoningFormat.ALL.stream()
            .filter(format -> format.name().equals(name))
            .findFirst()
            .orElse(ReasoningFormat.THINK);
    Map<String, ArgumentTypes> tools = Map.of("put", ArgumentTypes.in(SCHEMA));
    return new ReplyFormat(
        reasoning, thinking, ToolFormat.named(name), tools, false, false, Binding.BOUND);
  }

  private static Grammar grammar(
      ReplyFormat format, BiFunction<ReplyGrammar, List<Part>, Part> answer) {
    GrammarBuilder builder = new GrammarBuilder(SchemaLimits.DEFAULT);
    ReplyGrammar reply = new ReplyGrammar(builder, format);
    return builder.build(
        reply.afterThinking(answer.apply(reply, List.of(reply.call("put", SCHEMA)))));
  }
}
