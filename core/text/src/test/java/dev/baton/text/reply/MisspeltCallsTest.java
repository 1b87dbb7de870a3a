package dev.baton.text.reply;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.text.reply.ReplyFormat.Binding;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Seeded answers whose calls have several slips each, read in random pieces. */
class MisspeltCallsTest {
  private static final JsonMapper JSON = JsonMapper.shared();
  private static final int ROUNDS = 1000;

  static final List<ToolFormat> FORMATS = List.of(ToolFormat.HERMES, ToolFormat.named("llama-3"));

  /** Arguments as they are meant, and then as models have them. Here ^ is a quotation mark. */
  private static final List<List<String>> ARGUMENTS =
      List.of(
          List.of("{}", "{ }", "null", "^^", "[]"),
          List.of(
              "{^a^: [1, {^b^: true}], ^c^: null}",
              "{^a^: [1, {^b^: true,},], ^c^: null,}",
              "{'a': [1, {'b': True}], 'c': None}",
              "{a: [1,, {b: true}] ^c^: null}",
              "{^a^: [1, {^b^: true}}, ^c^: null}",
              "{^a^: [1, {^b^: true}]], ^c^: null}",
              "{{^a^: [1, {{^b^: true}}], ^c^: null}}",
              "^{^a^: [1, {^b^: true}], ^c^: null}^"),
          List.of(
              "{^name^: ^it's \\^}\\^\\n```\\t\\\\d \\\\user é😀^, ^n^: -1.5e3}",
              "{^name^: ^it\\'s \\^}\\^\n```\t\\d \\user \\u00e9😀^, ^n^: -1.5e3}",
              "{'name': 'it\\'s ^}^\\n```\\t\\\\d \\\\user é😀', 'n': -1.5e3}"));

  private static final List<String> ENVELOPES =
      List.of(
          "{^name^: ^N^, ^K^: A}",
          "{^K^: A, ^name^: ^N^}",
          "{\n  ^name^: ^N^,\n  ^K^: A,\n}",
          "{'name': 'N', 'K': A}",
          "{name: ^N^ K: A}",
          "{{^name^: ^N^, ^K^: A}}",
          "{^name^: ^N^, ^K^: A}}",
          "[{^name^: ^N^, ^K^: A}]",
          "{^type^: ^function^, ^function^: {^name^: ^N^, ^K^: A}}",
          "{^name^: ^N^, ^K^: A");

  /** The first five start with the tag, by which a call in a thought is known. */
  private static final List<String> WRAPPERS =
      List.of(
          "<tool_call>\nX\n</tool_call>",
          "<tool_call>X",
          "<tool_call>\n<tool_call>\nX\n</tool_call>\n</tool_call>",
          "<tool_call>\n```json\nX\n```\n</tool_call>",
          "<tool_call>\nX\n<tool_call>",
          "X",
          "X\n</tool_call>",
          "```json\nX\n```",
          "```xml\n<tool_call>\nX\n</tool_call>\n```",
          "<tool_call\nX</tool_call",
          "<Tool-Calls>X</Tool-Calls>",
          "<tools>\nX\n</tools>",
          "<|python_tag|>X");

  private final Random random = new Random(1);

  private record Call(String name, JsonNode arguments) {}

  private record Answer(String text, String reasoning, String content, List<Call> calls) {}

  private record Reading(List<Delta> deltas, boolean called) {
    String joined(Class<? extends Delta> part) {
      return deltas.stream()
          .filter(part::isInstance)
          .map(delta -> delta instanceof Delta.Content(String text) ? text : thought(delta))
          .collect(Collectors.joining());
    }

    private static String thought(Delta delta) {
      return ((Delta.Reasoning) delta).text();
    }

    /** Throws unless each call's arguments parse. */
    List<Call> calls() {
      List<Call> calls = new ArrayList<>();
      for (int i = 0; i < deltas.size(); i++) {
        if (deltas.get(i) instanceof Delta.Call(int index, String name)) {
          assertThat(index).isEqualTo(calls.size());
          String arguments = ((Delta.Arguments) deltas.get(i + 1)).text();
          calls.add(new Call(name, JSON.readTree(arguments).asObject()));
        }
      }
      return calls;
    }
  }

  @ParameterizedTest
  @FieldSource("FORMATS")
  void noCallIsLostAndNoMarkupLeaks(ToolFormat format) {
    for (int round = 0; round < ROUNDS; round++) {
      Answer answer = answer(format);
      Reading reading = read(format, answer.text());

      assertThat(reading.called()).as(answer.text()).isTrue();
      assertThat(
              new Answer(
                  answer.text(),
                  reading.joined(Delta.Reasoning.class),
                  reading.joined(Delta.Content.class),
                  reading.calls()))
          .isEqualTo(answer);
    }
  }

  @ParameterizedTest
  @FieldSource("FORMATS")
  void anAnswerThatEndsAnywhereHasCalledOnlyWithTheArgumentsThatItMeant(ToolFormat format) {
    for (int round = 0; round < ROUNDS; round++) {
      Answer answer = answer(format);
      String text = answer.text().substring(0, random.nextInt(answer.text().length()));
      Reading reading = read(format, text);

      if (reading.called()) {
        assertThat(answer.calls()).as(text).startsWith(reading.calls().toArray(Call[]::new));
      }
      assertThat(reading.joined(Delta.Content.class) + reading.joined(Delta.Reasoning.class))
          .as(text)
          .doesNotContain("tool_call", "think>");
    }
  }

  @ParameterizedTest
  @FieldSource("FORMATS")
  void anAnswerWithWrongCharactersHasCalledOnlyIfItsArgumentsParse(ToolFormat format) {
    String noise = "\"'\\{}[]<>`,: \nx1";
    int called = 0;
    for (int round = 0; round < ROUNDS; round++) {
      StringBuilder text = new StringBuilder(answer(format).text());
      for (int slips = 1 + random.nextInt(3); slips > 0; slips--) {
        int at = random.nextInt(text.length());
        int from = random.nextInt(noise.length());
        text.replace(at, at + random.nextInt(2), noise.substring(from, from + random.nextInt(2)));
      }
      Reading reading = read(format, text.toString());
      if (reading.called()) {
        assertThat(reading.calls()).as("%s", text).isNotEmpty();
        called++;
      }
    }
    assertThat(called).isBetween(ROUNDS / 10, ROUNDS - ROUNDS / 10);
  }

  private Answer answer(ToolFormat format) {
    String thinking =
        format.equals(ToolFormat.HERMES)
            ? pick(
                List.of(
                    "",
                    "<think>\nHm.\n</think>\n\nX",
                    "<think><think>Hm.</think>\n</think>X",
                    "<think>\nHm.\nX",
                    "<think>Hm.\nX\n</think>\n"))
            : "";
    boolean inThought = thinking.contains("Hm.\nX");
    String content = inThought ? "" : pick(List.of("", "Wait.", "See:\n```c\nf({});\n```"));
    StringBuilder text = new StringBuilder(content.isEmpty() ? "" : content + "\n");
    List<Call> calls = new ArrayList<>();
    for (int left = format.equals(ToolFormat.HERMES) ? 1 + random.nextInt(3) : 1;
        left > 0;
        left--) {
      List<String> spellings = pick(ARGUMENTS);
      Call call = new Call(pick(List.of("put", "get")), JSON.readTree(quoted(spellings.get(0))));
      String arguments = quoted(pick(spellings));
      if (arguments.startsWith("{") && random.nextInt(5) == 0) {
        arguments = JSON.writeValueAsString(arguments);
      }
      String object =
          quoted(pick(ENVELOPES))
              .replace("N", call.name())
              .replace("K", pick(List.of("arguments", "parameters", "args")))
              .replace("A", arguments);
      String wrapper = pick(inThought && calls.isEmpty() ? WRAPPERS.subList(0, 5) : WRAPPERS);
      text.append(wrapper.replace("X", object)).append('\n');
      calls.add(call);
    }
    return thinking.isEmpty()
        ? new Answer(text.toString(), "", content, calls)
        : new Answer(thinking.replace("X", text), "Hm.", content, calls);
  }

  /** Reads the text whole and in pieces, which must agree. */
  private Reading read(ToolFormat calls, String text) {
    Thinking thinking = calls.equals(ToolFormat.HERMES) ? Thinking.POSSIBLE : Thinking.NONE;
    ReplyFormat format =
        new ReplyFormat(
            ReasoningFormat.THINK,
            thinking,
            calls,
            Map.of("put", ArgumentTypes.UNKNOWN, "get", ArgumentTypes.UNKNOWN),
            false,
            false,
            Binding.FREE);
    ReplyReader whole = new ReplyReader(format);
    Reading reading = new Reading(whole.finish(text, true), whole.hasCalled());

    ReplyReader streamed = new ReplyReader(format);
    Deltas deltas = new Deltas();
    for (int from = 0, to; from < text.length(); from = to) {
      to = Math.min(text.length(), from + 1 + random.nextInt(12));
      streamed.accept(text.substring(from, to)).forEach(deltas::add);
    }
    streamed.finish("", true).forEach(deltas::add);
    assertThat(new Reading(deltas.take(), streamed.hasCalled())).as(text).isEqualTo(reading);
    return reading;
  }

  private static String quoted(String text) {
    return text.replace('^', '"');
  }

  private <T> T pick(List<T> options) {
    return options.get(random.nextInt(options.size()));
  }
}
