package dev.baton.text.reply;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.text.reply.ReplyFormat.Binding;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReplyReaderTest {
  private static final Map<String, ArgumentTypes> TOOLS =
      Map.of("weather", ArgumentTypes.UNKNOWN, "time", ArgumentTypes.UNKNOWN);
  private static final ReplyFormat QWEN =
      new ReplyFormat(
          ReasoningFormat.THINK,
          Thinking.POSSIBLE,
          ToolFormat.HERMES,
          TOOLS,
          false,
          false,
          Binding.FREE);
  private static final ReplyFormat LLAMA =
      new ReplyFormat(
          ReasoningFormat.THINK,
          Thinking.NONE,
          ToolFormat.named("llama-3"),
          TOOLS,
          false,
          false,
          Binding.FREE);

  /** In both columns ' stands for a quotation mark and ~ for a line break. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          ` plain <b>text</b> `                                        | say[ plain <b>text</b> ]
          <think>~Hm, <b> </thin~</think>~~Hi~                         | think[Hm, <b> </thin]say[Hi~]
          <think>~~</think>~~Hi                                        | say[Hi]
          <thin                                                        | say[<thin]
          Hi <think>x</think>                                          | say[Hi <think>x</think>]
          <think><tool_call>{'name':'time'}</think>No                  | think[<tool_call>{'name':'time'}]say[No]
          <think>a <tool_call> tag~<tool_call>{'name':'time'}          | think[a <tool_call> tag]0:time[{}]
          Wait.~<tool_call>~{'name': 'time'}~</tool_call>~             | say[Wait.]0:time[{}]
          <tool_call>{'name':'time','arguments':null}</tool_call>Done  | 0:time[{}]say[Done]
          <tool_call>{'arguments':{'a':[1,{}]},'name':'time'}          | 0:time[{'a':[1,{}]}]
          <tool_call>{'name':'time','arguments':'{\\'a\\':1}'}         | 0:time[{'a':1}]
          <tool_call>{'name':'time','parameters':{'name':'x'}}         | 0:time[{'name':'x'}]
          <tool_call>{'name':'time','arguments':{'a':'}\\'</tool_call>'}} | 0:time[{'a':'}\\'</tool_call>'}]
          <tool_call>{'name':'time','arguments':{'a':1}~</tool_call>   | 0:time[{'a':1}]
          <tool_call>{'name':'time'}<tool_call>{'name':'other'}        | 0:time[{}]1:other[{}]
          a <tool_call> is a tag                                       | say[a <tool_call> is a tag]
          <tool_call>{'nom':'time'}</tool_call>                        | say[{'nom':'time'}]
          <tool_call>{'name':'weather','city':'Rome'}                  | 0:weather[{'city': 'Rome'}]
          <tool_call>{'name':'time','arguments':{'a':[1~</tool_call>   | 0:time[{'a':[1~]}]
          <tool_call>{'name':'time','arguments':{'a':1<2}}</tool_call> | 0:time[{'a':1<2}}]
          <tool_call>{'name':'time','arguments':{'a':x}}<tool_call>{'name':'time'} | 0:time[{'a':x}}]1:time[{}]
          Wait.~<tool_call>~{'name': 'ti                               | say[Wait.]
          {'name':'time','description':'Now','parameters':{}}          | say[{'name':'time','description':'Now','parameters':{}}]
          {'plan':[~{'name':'time','arguments':{}}]}                   | say[{'plan':[~{'name':'time','arguments':{}}]}]
          <<tool_call>{'name':'time'}                                  | say[<]0:time[{}]
          """)
  void readsWhatQwenWrites(String text, String expected) {
    assertReads(QWEN, text, expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          ~{'name': 'weather', 'parameters': {'city': 'Köln 😀'}}     | 0:weather[{'city': 'Köln 😀'}]
          {'type':'function','name':'time'}; {'name':'weather'}~      | 0:time[{}]
          {'name': 'Ada', 'parameters': {}} wrote it                  | say[{'name': 'Ada', 'parameters': {}} wrote it]
          Try {'name': 'time'}                                        | say[Try {'name': 'time'}]
          ` {'name': 'ti`                                             | say[ {'name': 'ti]
          <think>x</think>                                            | say[<think>x</think>]
          """)
  void readsWhatLlamaWrites(String text, String expected) {
    assertReads(LLAMA, text, expected);
  }

  @Test
  void thinkingThatThePromptOpenedNeedsNoTag() {
    assertThat(ReasoningFormat.THINK.after("assistant\n<think>\n")).isEqualTo(Thinking.BEGUN);
    assertThat(ReasoningFormat.THINK.after("<think>\n\n</think>\n\n")).isEqualTo(Thinking.NONE);
    ReplyFormat begun =
        new ReplyFormat(
            ReasoningFormat.THINK,
            Thinking.BEGUN,
            ToolFormat.HERMES,
            Map.of(),
            false,
            false,
            Binding.FREE);
    assertReads(begun, "Hm.~</think>~<tool_call>", "think[Hm.]say[<tool_call>]");
  }

  @Test
  void aTagInAJsonAnswerIsText() {
    ReplyFormat json =
        new ReplyFormat(
            ReasoningFormat.THINK,
            Thinking.NONE,
            ToolFormat.HERMES,
            TOOLS,
            false,
            true,
            Binding.BOUND);
    assertReads(json, "['<tool_call>{','name',':']", "say[['<tool_call>{','name',':']]");
    assertReads(json, "<tool_call>{'name':'time'}", "0:time[{}]");
  }

  @Test
  void underAGrammarOnlyWhatItHasHeldToASchemaIsACall() {
    ReplyFormat bound =
        new ReplyFormat(
            ReasoningFormat.THINK,
            Thinking.BEGUN,
            ToolFormat.HERMES,
            TOOLS,
            false,
            false,
            Binding.BOUND);
    assertReads(bound, "</think>{'name':'time'}", "say[{'name':'time'}]");
    assertReads(bound, "<tool_call>{'name':'time'}</think>", "think[<tool_call>{'name':'time'}]");
    assertReads(bound, "</think>So <tool_call>~{'name':'time'}", "say[So]0:time[{}]");
  }

  @Test
  void aCallInAThoughtThatGoesOnUntilItIsCutIsADraft() {
    String thought = unescape("<tool_call>{'name':'time'}</tool_call> Or else");

    assertThat(new ReplyReader(QWEN).finish("<think>" + thought, false))
        .containsExactly(new Delta.Reasoning(thought));
  }

  @Test
  void aResultThatAGuidedModelRepeatsLosesItsTags() {
    assertReads(
        ReplyFormat.text(Binding.GUIDED), "<tool_response>~a~<b>~</tool_response>", "say[a~<b>]");
  }

  @Test
  void anAnswerThatMayHaveOneCallEndsWithIt() {
    ReplyFormat one =
        new ReplyFormat(
            ReasoningFormat.THINK,
            Thinking.NONE,
            ToolFormat.HERMES,
            TOOLS,
            true,
            false,
            Binding.FREE);
    assertReads(one, "<tool_call>{'name':'time'}<tool_call>{'name':'weather'}", "0:time[{}]");
  }

  @Test
  void randomTextReadsTheSameHoweverItIsSplitAndLosesNothingWithoutTags() {
    List<String> parts =
        List.of(
            "<think>",
            "</think>",
            "<tool_call>",
            "</tool_call>",
            "<tool",
            "<",
            "{",
            "}",
            "[",
            "]",
            "\"name\"",
            "\"time\"",
            "\"arguments\"",
            ":",
            ",",
            ";",
            "\"",
            "\\",
            " ",
            "\n",
            "😀",
            "x",
            "{\"name\":\"time\",",
            "\"arguments\":{",
            "\"\\ud800\"");
    Random random = new Random(1);
    int withCalls = 0;
    for (int round = 0; round < 20_000; round++) {
      List<String> pieces =
          random.ints(random.nextInt(20), 0, parts.size()).mapToObj(parts::get).toList();
      String text = String.join("", pieces);
      ReplyFormat format = round % 2 == 0 ? QWEN : LLAMA;
      String whole = read(format, List.of(text));
      assertThat(read(format, pieces)).as(text).isEqualTo(whole);
      if (whole.contains("0:")) {
        withCalls++;
      } else if (!text.isEmpty() && !text.matches("(?s).*(<tool|tool_call>|think>).*")) {
        assertThat(whole).isEqualTo("say[" + text + "]");
      }
    }
    assertThat(withCalls).isGreaterThan(200);
  }

  private static void assertReads(ReplyFormat format, String text, String expected) {
    String written = unescape(text);
    assertThat(read(format, List.of(written))).isEqualTo(unescape(expected));
    assertThat(read(format, written.codePoints().mapToObj(Character::toString).toList()))
        .isEqualTo(unescape(expected));
  }

  private static String unescape(String text) {
    return text.replace('\'', '"').replace('~', '\n');
  }

  private static String read(ReplyFormat format, List<String> pieces) {
    ReplyReader reader = new ReplyReader(format);
    Deltas all = new Deltas();
    pieces.forEach(piece -> reader.accept(piece).forEach(all::add));
    reader.finish("", true).forEach(all::add);
    return all.take().stream().map(ReplyReaderTest::describe).collect(Collectors.joining());
  }

  private static String describe(Delta delta) {
    return switch (delta) {
      case Delta.Content(String text) -> "say[" + text + "]";
      case Delta.Reasoning(String text) -> "think[" + text + "]";
      case Delta.Call(int index, String name) -> index + ":" + name;
      case Delta.Arguments(_, String text) -> "[" + text + "]";
    };
  }
}
