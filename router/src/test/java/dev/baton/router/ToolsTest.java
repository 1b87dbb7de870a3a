package dev.baton.router;

import static dev.baton.router.Scripts.breaksAfter;
import static dev.baton.router.Scripts.resumes;
import static dev.baton.router.Scripts.says;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import reactor.core.publisher.Flux;
import tools.jackson.databind.JsonNode;

class ToolsTest {
  private static final String TOOLS =
      ",'tools':[{'type':'function','function':{'name':'weather','parameters':"
          + "{'type':'object','properties':{'city':{'type':'string'}}}}},"
          + "{'type':'function','function':{'name':'time'}}]";
  private static final String TWO_CALLS =
      """
      Wait.
      <tool_call>
      {"name": "weather", "arguments": {"city": "Köln"}}
      </tool_call>
      <tool_call>
      {"name": "time"}
      </tool_call>\
      """;

  @RegisterExtension static final Rig rig = Rig.SHARED;

  @Test
  void callsHaveOpenAisShape() {
    rig.script(says(rig.spell(TWO_CALLS)));
    Reply reply = rig.chat(TOOLS);
    JsonNode message = reply.json().at("/choices/0/message");

    assertThat(reply.finishReason()).isEqualTo("tool_calls");
    assertThat(Said.by(reply))
        .isEqualTo(new Said("", "Wait.", List.of("weather{\"city\": \"Köln\"}", "time{}")));
    assertThat(message.at("/tool_calls/0").propertyNames())
        .containsExactly("id", "type", "function");
    assertThat(message.findValuesAsString("id"))
        .doesNotHaveDuplicates()
        .allMatch(id -> id.matches("call_\\w{1,35}"));
  }

  @Test
  void deltasRebuildTheWholeAnswerWhereverItIsCut() {
    int[] answer = rig.spell("<think>\nHm.\n</think>\n\n" + TWO_CALLS);
    rig.script(says(answer));
    for (int tokens = 1; tokens <= answer.length; tokens++) {
      Reply whole = rig.chat(TOOLS + ",'max_tokens':" + tokens);
      Reply streamed = rig.chat(TOOLS + ",'stream':true,'max_tokens':" + tokens);

      assertThat(Said.by(streamed)).isEqualTo(Said.by(whole));
      assertThat(List.of(whole.finishReason(), streamed.finishReason()))
          .containsOnly(tokens < answer.length ? "length" : "tool_calls");
    }
  }

  @Test
  void aCallSurvivesItsNodesDeathInTheMiddleOfTheArguments() {
    int[] answer = rig.spell(TWO_CALLS);
    int sent = TWO_CALLS.indexOf("ö") + 1;
    rig.script(breaksAfter(sent, answer, Flux.empty()), resumes(answer));

    assertThat(Said.by(rig.chat(TOOLS + ",'stream':true")).calls())
        .containsExactly("weather{\"city\": \"Köln\"}", "time{}");
  }

  @Test
  void thinkingHasItsOwnFieldUnlessItIsSwitchedOffOrNoChat() {
    String text = "<think>\nHm.\n</think>\n\nHi";
    rig.script(says(rig.spell(text)));
    Reply reply = rig.chat("");

    assertThat(Said.by(reply)).isEqualTo(new Said("Hm.", "Hi", List.of()));
    assertThat(reply.json().at("/choices/0/message/reasoning").stringValue()).isEqualTo("Hm.");
    assertThat(rig.chat(",'chat_template_kwargs':{'enable_thinking':false}").text())
        .isEqualTo(text);
    assertThat(rig.chat(",'enable_thinking':false").text()).isEqualTo(text);
    assertThat(rig.complete(",'max_tokens':99").text()).isEqualTo(text);
  }

  @Test
  void withoutParallelCallsTheFirstEndsTheAnswer() {
    rig.script(says(rig.spell(TWO_CALLS)));
    Reply reply = rig.chat(TOOLS + ",'parallel_tool_calls':false");

    assertThat(Said.by(reply).calls()).containsExactly("weather{\"city\": \"Köln\"}");
    assertThat(reply.finishReason()).isEqualTo("tool_calls");
  }

  @Test
  void aStopStringInsideACallIsNoFinishedCall() {
    rig.script(says(rig.spell(TWO_CALLS)));

    assertThat(rig.chat(TOOLS + ",'stop':'Köln'").finishReason()).isEqualTo("stop");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          <tool_call>{'name': 'weather', 'arguments': {'city': 'Kö               | stop       | {'city': 'Kö
          <tool_call>{'name': 'weather', 'arguments': {'city': Köln}}            | stop       | {'city': Köln}}
          <tool_call>{'name': 'weather', 'arguments': {{},'city': 'Köln'}}       | tool_calls | {'city': 'Köln'}
          <think>So. <tool_call>{'name': 'weather', 'arguments': {}}</tool_call> | tool_calls | {}
          ```json {'parameters': {'city': 'Köln',}, 'name': 'weather'}```        | tool_calls | {'city': 'Köln'}
          """)
  void theFinishReasonSaysWhetherTheArgumentsParse(String text, String finish, String arguments) {
    rig.script(says(rig.spell(text.replace('\'', '"'))));
    for (String fields : List.of("", ",'stream':true", ",'parallel_tool_calls':false")) {
      Reply reply = rig.chat(TOOLS + fields);

      assertThat(reply.finishReason()).isEqualTo(finish);
      assertThat(Said.by(reply).calls()).containsExactly("weather" + arguments.replace('\'', '"'));
      assertThat(reply.text()).isEmpty();
    }
  }

  @Test
  void aModelThatMayCallNoneStillSeesTheTools() {
    rig.script(says(rig.spell(TWO_CALLS)));

    assertThat(rig.chat(TOOLS + ",'tool_choice':'none'").text()).isEqualTo(TWO_CALLS);
    assertThat(prompt(TOOLS + ",'tool_choice':'none'")).isEqualTo(prompt(TOOLS));
    assertThat(prompt(TOOLS)).contains("{\"name\": \"time\"}");
  }

  @Test
  void nullMembersOfAToolChangeNothing() {
    assertThat(prompt(",'tools':[{'function':{'name':'f','description':null,'strict':null}}]"))
        .isEqualTo(prompt(",'tools':[{'function':{'name':'f'}}]"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          'tools':{}                                                      | tools
          'tools':[{'type':'web_search'}]                                 | tools[0].type
          'tools':[{'function':{'name':''}}]                              | tools[0].function.name
          'tools':[{'function':{'name':'f'}},{'function':{'name':'f'}}]   | tools[1].function.name
          'tools':[{'function':{'name':'f','parameters':'{}'}}]           | tools[0].function.parameters
          'tool_choice':'required'                                        | tool_choice
          'tool_choice':'any'                                             | tool_choice
          'tool_choice':{'type':'function','function':{'name':'f'}}       | tool_choice.function.name
          'tool_choice':{'type':'web_search'}                          | tool_choice.type
          'response_format':'json'                                        | response_format
          'response_format':{'type':'regex'}                              | response_format.type
          'response_format':{'type':'json_schema','json_schema':{}}       | response_format.json_schema.schema
          """)
  void aBadFieldIsNamed(String field, String param) {
    rig.chat("," + field).error(400, param);

    assertThat(rig.takeOrders()).isEmpty();
  }

  private static String prompt(String fields) {
    String body = "{'messages':[{'role':'user','content':'Hi'}]" + fields + "}";
    JsonNode tokens = rig.post("/tokenize", body).json().get("tokens");
    return rig.post("/detokenize", "{'tokens':" + tokens + "}").json().get("prompt").stringValue();
  }

  /** What a client puts together. Each call is its name and then its arguments. */
  private record Said(String reasoning, String content, List<String> calls) {
    static Said by(Reply reply) {
      StringBuilder reasoning = new StringBuilder();
      List<String> calls = new ArrayList<>();
      for (JsonNode part : reply.parts()) {
        JsonNode choice = part.at("/choices/0");
        JsonNode message = choice.has("delta") ? choice.get("delta") : choice.get("message");
        reasoning.append(message.path("reasoning_content").asString(""));
        for (JsonNode call : message.path("tool_calls")) {
          if (call.has("id")) {
            calls.add(call.at("/function/name").stringValue());
          }
          int index = call.path("index").asInt(calls.size() - 1);
          calls.set(index, calls.get(index) + call.at("/function/arguments").stringValue());
        }
      }
      return new Said(reasoning.toString(), reply.text(), calls);
    }
  }
}
