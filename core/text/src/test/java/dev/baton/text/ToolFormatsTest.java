package dev.baton.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.text.reply.Delta;
import dev.baton.text.reply.ReasoningFormat;
import dev.baton.text.reply.ReplyFormat;
import dev.baton.text.reply.ReplyFormat.Binding;
import dev.baton.text.reply.ReplyReader;
import dev.baton.text.reply.Thinking;
import dev.baton.text.reply.ToolFormat;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Every format's calls, however their bytes fall into tokens and wherever the answer ends. */
class ToolFormatsTest {
  private static final List<Map.Entry<String, String>> CALLS =
      List.of(
          Map.entry(
              "put",
              "{\"text\": \"  Köln \\\"😀\\\"\\n<b>\", \"zip\": \"01\", \"count\": 7, \"rows\": [{\"a\": true}]}"),
          Map.entry("now", "{}"));

  record Answer(ReplyFormat format, String text) {
    @Override
    public String toString() {
      return format.calls().name() + " " + format.reasoning().name();
    }
  }

  static List<Answer> answers() throws IOException {
    try (InputStream in = ToolFormatsTest.class.getResourceAsStream("answers.txt")) {
      return Stream.of(new String(in.readAllBytes(), UTF_8).stripTrailing().split("\n=== "))
          .skip(1)
          .map(answer -> answer.split("[ \n]", 3))
          .map(parts -> new Answer(format(parts[0], parts[1]), parts[2]))
          .toList();
    }
  }

  @Test
  void everyFormatHasAnAnswer() throws IOException {
    assertThat(answers()).extracting(it -> it.format().calls()).containsAll(ToolFormat.ALL);
    assertThat(answers())
        .extracting(it -> it.format().reasoning())
        .containsAll(ReasoningFormat.ALL);
  }

  @ParameterizedTest
  @MethodSource("answers")
  void anAnswerReadsTheSameSplitAtEveryByte(Answer answer) {
    byte[] bytes = answer.text().getBytes(UTF_8);
    Reading expected =
        new Reading("Hm.", "Wait.", CALLS.subList(0, answer.format().oneCall() ? 1 : 2), true);
    for (int at = 0; at <= bytes.length; at++) {
      assertThat(Reading.of(answer.format(), pieces(bytes, 0, at, bytes.length), true))
          .isEqualTo(expected);
    }
  }

  @ParameterizedTest
  @MethodSource("answers")
  void anAnswerThatEndsAtAnyByteReadsTheSameStreamedAndNot(Answer answer) {
    byte[] bytes = answer.text().getBytes(UTF_8);
    for (int end = 0; end <= bytes.length; end++) {
      List<String> text = pieces(bytes, 0, end);
      List<String> streamed = pieces(bytes, IntStream.rangeClosed(0, end).toArray());
      for (boolean byEos : List.of(false, true)) {
        Reading reading = Reading.of(answer.format(), text, byEos);

        assertThat(Reading.of(answer.format(), streamed, byEos)).isEqualTo(reading);
        if (reading.called()) {
          assertThat(CALLS).as("%s", text).containsAll(reading.calls());
        }
      }
    }
  }

  @ParameterizedTest
  @MethodSource("answers")
  void aLimitBetweenTwoTokensLeaksNoMark(Answer answer) {
    String text = "";
    for (String token : answer.text().split("(?<=[>\\]}])", -1)) {
      text += token;
      Reading reading = Reading.of(answer.format(), List.of(text), false);

      assertThat("Hm.").as(text).startsWith(reading.thought());
      assertThat("Wait.").as(text).startsWith(reading.content());
    }
  }

  @ParameterizedTest
  @MethodSource("answers")
  void argumentsAreSentWhileTheyAreWritten(Answer answer) {
    String text = answer.text().substring(0, answer.text().indexOf("true}") + "true}".length());

    assertThat(new ReplyReader(answer.format()).accept(text))
        .last()
        .isEqualTo(new Delta.Arguments(0, CALLS.getFirst().getValue().replace("]}", "")));
  }

  /** Here ' stands for a quotation mark, ` for an apostrophe and ~ for a line break. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          zip   | 7                 | '7'
          zip   | {'a': 1}          | '{\\'a\\': 1}'
          zip   | ~a~               | '\\na\\n'
          zip   | ""                | ''
          zip   | a</function>\\    | 'a</function>\\\\'
          count | " -7 "            | -7
          count | seven             | 'seven'
          force | True              | true
          note  | None              | null
          note  | true              | 'true'
          note  | nothing           | 'nothing'
          rows  | [{`a`: False},]   | [{'a': false}]
          other | 1.5               | 1.5
          other | [1] of 2          | '[1] of 2'
          other | 'a'               | '\\'a\\''
          """)
  void aValueInTagsTakesItsTypeFromTheSchema(String key, String value, String json) {
    String text = "<function=put><parameter=%s>~%s~</parameter></function>".formatted(key, value);
    Reading reading = Reading.of(format("qwen-xml", "think"), List.of(unescape(text)), true);

    assertThat(reading.called()).isTrue();
    assertThat(reading.calls())
        .containsExactly(Map.entry("put", unescape("{'%s': %s}".formatted(key, json))));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '"',
      textBlock =
          """
          glm-4.7       => a <tool_call> is a tag                        => a <tool_call> is a tag =>              => false
          glm-4.7       => <think>So.<tool_call>now</tool_call>          => ""    => {}           => true
          glm-4.7       => <think><tool_call>now</tool_call></think>No.  => No.   =>              => false
          qwen-xml      => <function=now></function></tool_call>~Done.   => Done. => {}           => true
          qwen-xml      => <function=put>{'a':1}</function>              => ""    => {'a':1}      => false
          qwen-xml      => <function=put><parameter=rows>[1 x</parameter></function> => "" => {'rows': [1 x => false
          mistral       => [TOOL_CALLS]put{a: 1,}                        => ""    => {'a': 1}     => true
          mistral       => See [1] and [TOOL                             => See [1] and [TOOL =>  => false
          deepseek-v3.1 => <｜tool▁calls▁begin｜><｜tool▁call▁begin｜>now<｜tool▁sep｜><｜tool▁call▁end｜>       => "" => {}       => true
          deepseek-v3.1 => <｜tool▁calls▁begin｜><｜tool▁call▁begin｜>put<｜tool▁sep｜>{'a':x}<｜tool▁call▁end｜> => "" => {'a':x} => false
          """)
  void aSlipIsMendedOrShown(
      String name, String text, String content, String arguments, boolean called) {
    Reading reading = Reading.of(format(name, "think"), List.of(unescape(text)), true);

    assertThat(reading.content()).isEqualTo(content);
    assertThat(reading.calls().stream().map(Map.Entry::getValue))
        .containsExactlyElementsOf(
            Stream.ofNullable(arguments).map(ToolFormatsTest::unescape).toList());
    assertThat(reading.called()).isEqualTo(called);
  }

  @ParameterizedTest
  @MethodSource("answers")
  void aCallInAJsonAnswerIsText(Answer answer) {
    ReplyFormat free = answer.format();
    ReplyFormat json =
        new ReplyFormat(
            free.reasoning(),
            free.thinking(),
            free.calls(),
            free.tools(),
            false,
            true,
            Binding.BOUND);
    String text = "[\"" + answer.text().replace('\n', ' ').replace('"', '\'') + "\"]";

    assertThat(Reading.of(json, List.of(free.reasoning().answerOpening(), text), true))
        .isEqualTo(new Reading("", text, List.of(), false));
  }

  private static ReplyFormat format(String calls, String reasoning) {
    return Reading.format(
        ToolFormat.named(calls),
        ReasoningFormat.ALL.stream()
            .filter(it -> it.name().equals(reasoning))
            .findFirst()
            .orElseThrow(),
        Thinking.POSSIBLE);
  }

  private static List<String> pieces(byte[] bytes, int... cuts) {
    Utf8Stream utf8 = new Utf8Stream();
    return IntStream.range(1, cuts.length)
        .mapToObj(i -> utf8.accept(Arrays.copyOfRange(bytes, cuts[i - 1], cuts[i])))
        .toList();
  }

  private static String unescape(String text) {
    return text.replace('\'', '"').replace('`', '\'').replace('~', '\n');
  }
}
