package dev.baton.router;

import static dev.baton.router.Scripts.breaksAfter;
import static dev.baton.router.Scripts.says;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.protocol.Failure;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class ResponsesTest {
  static final String TOOLS =
      ",'tools':[{'type':'function','name':'weather','parameters':{'type':'object'}}]";

  @RegisterExtension static final Rig rig = Rig.SHARED;

  @Test
  void anAnswerBecomesItemsInTheOrderThatItWasWritten() {
    rig.script(says(rig.spell(Conversations.ANSWER)));
    JsonNode response = respond(TOOLS).json();

    assertThat(response.get("status").stringValue()).isEqualTo("completed");
    assertThat(items(response))
        .containsExactly(
            "reasoning completed Hm.",
            "message completed Wait.",
            "function_call completed {\"city\": \"Köln\"}");
    assertThat(response.at("/output/2/name").stringValue()).isEqualTo("weather");
    assertThat(response.at("/usage/input_tokens_details/cached_tokens").intValue())
        .isEqualTo(Scripts.CACHED_TOKENS);
    assertThat(response.at("/usage/output_tokens").intValue())
        .isEqualTo(rig.spell(Conversations.ANSWER).length);
    assertThat(response.at("/usage/output_tokens_details/reasoning_tokens").intValue())
        .isPositive();
    assertThat(rig.metric("baton_requests_total{endpoint=\"responses\"")).isPositive();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ",'reasoning':{'summary':'auto'},'top_logprobs':1"})
  void eventsRebuildTheWholeResponseWhereverItIsCut(String fields) {
    int[] answer = rig.spell(Conversations.ANSWER);
    rig.script(says(answer));
    for (int tokens = answer.length; tokens > 0; tokens -= 3) {
      String limited = TOOLS + fields + ",'max_output_tokens':" + tokens;
      JsonNode whole = respond(limited).json();
      List<JsonNode> events = respond(limited + ",'stream':true").parts();

      assertThat(events.stream().map(event -> event.get("sequence_number").intValue()))
          .containsExactlyElementsOf(IntStream.range(0, events.size()).boxed().toList());
      assertThat(events.getLast().get("type").stringValue())
          .isEqualTo(tokens == answer.length ? "response.completed" : "response.incomplete");
      assertThat(anonymous(events.getLast().get("response"))).isEqualTo(anonymous(whole));
      assertThat(rebuilt(events)).isEqualTo(items(whole));
    }
  }

  @Test
  void eachTextHasTheLogProbabilitiesOfItsOwnTokens() {
    rig.script(says(rig.spell("<think>Hm.</think>Aé")));
    JsonNode scores =
        respond(",'include':['message.output_text.logprobs']")
            .json()
            .at("/output/1/content/0/logprobs");

    assertThat(scores.valueStream().map(score -> score.get("token").stringValue()))
        .containsExactly("A", "bytes:\\xc3", "bytes:\\xa9");
  }

  @Test
  void itemsMakeThePromptOfTheSameChat() {
    String input =
        """
        [{'role':'user','content':[{'type':'input_text','text':'Hi'}]},
         {'type':'reasoning','summary':[],'content':[{'type':'reasoning_text','text':'Hm.'}]},
         {'type':'message','role':'assistant','content':[{'type':'output_text','text':'Wait.'}]},
         {'type':'function_call','call_id':'c','name':'weather','arguments':'{\\'city\\':\\'Köln\\'}'},
         {'type':'function_call_output','call_id':'c','output':'Rain'}]\
        """;
    String body = "{'instructions':'Be brief.','input':" + input + TOOLS + "}";

    assertThat(rig.promptOf("/v1/responses", body)).isEqualTo(Conversations.secondTurn(rig));
    assertThat(rig.post("/v1/responses/input_tokens", body).json().get("input_tokens").intValue())
        .isEqualTo(Conversations.secondTurn(rig).length);
  }

  @ParameterizedTest
  @ValueSource(strings = {"content", "summary", "encrypted_content"})
  void aThoughtComesBackFromWhicheverPlaceAClientKeeps(String place) {
    rig.script(says(rig.spell(Conversations.ANSWER)));
    String summary = place.equals("summary") ? ",'reasoning':{'summary':'auto'}" : "";
    JsonNode output =
        respond(TOOLS + summary + ",'include':['reasoning.encrypted_content']")
            .json()
            .get("output");
    output.get(0).asObject().retain("type", place);
    String items = output.toString();
    String input =
        "[{'role':'user','content':'Hi'},%s,{'type':'function_call_output','call_id':%s,'output':'Rain'}]"
            .formatted(items.substring(1, items.length() - 1), output.at("/2/call_id"));

    assertThat(
            rig.promptOf(
                "/v1/responses", "{'instructions':'Be brief.','input':" + input + TOOLS + "}"))
        .isEqualTo(Conversations.secondTurn(rig));
  }

  @Test
  void aCustomToolInANamespaceGetsItsInputAsPlainText() {
    String tools =
        ",'tools':[{'type':'namespace','name':'fs','tools':[{'type':'custom','name':'sh'}]}]";
    rig.script(
        says(
            rig.spell(
                "<tool_call>{\"name\":\"fs__sh\",\"arguments\":{\"input\":\"ls \\\"a\\\"\\n\"}}</tool_call>")));
    List<JsonNode> events = respond(tools + ",'stream':true").parts();
    JsonNode call = events.getLast().at("/response/output/0");

    assertThat(rebuilt(events)).containsExactly("custom_tool_call completed ls \"a\"\n");
    assertThat(call.get("name").stringValue()).isEqualTo("sh");
    assertThat(call.get("namespace").stringValue()).isEqualTo("fs");
    assertThat(rig.takeOrders().getLast().generation().grammar()).isNotNull();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"name":"other","arguments":{}}</tool_call> | function_call completed {}
          {"name":"f","arguments":{"a":"b             | function_call incomplete {"a":"b
          {"name":"sh","arguments":{"input":"ls       | custom_tool_call incomplete ls
          """)
  void aCallIsCompleteOnlyIfItsArgumentsAre(String written, String item) {
    rig.script(says(rig.spell("<tool_call>" + written)));
    String tools = ",'tools':[{'type':'function','name':'f'},{'type':'custom','name':'sh'}]";

    assertThat(rebuilt(respond(tools + ",'stream':true").parts())).containsExactly(item);
  }

  @Test
  void neighboursOfOneRoleMakeOnePromptInEveryApi() {
    String turns =
        Stream.of("system", "developer", "user", "user", "assistant", "assistant", "user")
            .map(role -> "{'role':'" + role + "','content':'a'}")
            .toList()
            .toString();
    int[] chat = rig.promptOf("/v1/chat/completions", "{'messages':" + turns + "}");

    assertThat(rig.promptOf("/v1/responses", "{'input':" + turns + "}")).isEqualTo(chat);
    assertThat(rig.promptOf("/v1/messages", "{'messages':" + turns + "}")).isEqualTo(chat);
  }

  @ParameterizedTest
  @ValueSource(strings = {"max_tokens", "max_completion_tokens", "max_output_tokens"})
  void everyApisNameForTheLimitHolds(String name) {
    rig.script(says(rig.spell("Hello")));

    assertThat(respond(",'" + name + "':2").json().at("/usage/output_tokens").intValue())
        .isEqualTo(2);
    assertThat(rig.chat(",'" + name + "':2").text()).isEqualTo("He");
  }

  @Test
  void aTextFormatBindsTheAnswerAsChatsDoes() {
    rig.script(says(rig.eos));
    respond(",'text':{'format':{'type':'json_schema','name':'n','schema':{'type':'integer'}}}");
    rig.chat(
        ",'response_format':{'type':'json_schema','json_schema':{'schema':{'type':'integer'}}}");

    assertThat(rig.takeOrders().stream().map(order -> order.generation().grammar()).toList())
        .doesNotContainNull()
        .satisfies(both ->
            assertThat(both.getFirst()).usingRecursiveComparison().isEqualTo(both.getLast()));
  }

  @Test
  void aStreamThatCannotGoOnEndsInAnErrorAndAFailedResponse() {
    rig.script(breaksAfter(2, rig.spell("Hello"), Scripts.failure(Failure.INVALID)));
    List<JsonNode> events = respond(",'stream':true").parts();
    JsonNode error = events.get(events.size() - 2);

    assertThat(error.get("type").stringValue()).isEqualTo("error");
    assertThat(error.get("message")).isEqualTo(error.at("/error/message"));
    assertThat(events.getLast().get("type").stringValue()).isEqualTo("response.failed");
    assertThat(events.getLast().at("/response/error/message")).isEqualTo(error.get("message"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          'input':[]                                                     | input
          'input':7                                                      | input
          'input':[7]                                                    | input[0]
          'input':[{'role':'tool','content':'a'}]                        | input[0].role
          'input':[{'type':'web_search_call'}]                           | input[0].type
          'input':[{'role':'user','content':[{'type':'input_image'}]}]   | input[0].content[0].type
          'input':[{'type':'function_call_output','output':'a'}]         | input[0].call_id
          'input':[{'type':'reasoning','encrypted_content':'baton:!'}]   | input[0].encrypted_content
          'input':'a','tools':[{'type':'web_search'}]                    | tools[0].type
          'input':'a','tools':[{'type':'custom','name':'a','format':{'type':'grammar','syntax':'lark'}}] | tools[0].format.syntax
          'input':'a','tool_choice':{'type':'function','name':'f'}       | tool_choice.name
          'input':'a','background':true                                  | background
          'input':'a','conversation':'c'                                 | conversation
          'input':'a','n':2                                              | n
          'input':'a','response_format':{'type':'json_object'}           | response_format
          'input':'a','max_output_tokens':0                              | max_output_tokens
          """)
  void aBadFieldIsNamed(String fields, String param) {
    rig.post("/v1/responses", "{" + fields + "}").error(400, param);
  }

  private static Reply respond(String fields) {
    return rig.post("/v1/responses", "{'input':'Hi'" + fields + "}");
  }

  /** Each item's type, status and text. */
  private static List<String> items(JsonNode response) {
    return response
        .get("output")
        .valueStream()
        .map(item ->
            describe(
                item,
                (item.has("arguments") ? item.get("arguments") : item.findValue("text"))
                    .stringValue()))
        .toList();
  }

  private static List<String> rebuilt(List<JsonNode> events) {
    List<String> items = new ArrayList<>();
    StringBuilder text = new StringBuilder();
    for (JsonNode event : events) {
      text.append(event.path("delta").asString(""));
      assertThat(event.path("output_index").asInt(items.size())).isEqualTo(items.size());
      if (event.get("type").stringValue().equals("response.output_item.done")) {
        items.add(describe(event.get("item"), text.toString()));
        text.setLength(0);
      }
    }
    return items;
  }

  private static String describe(JsonNode item, String text) {
    return item.get("type").stringValue() + " " + item.get("status").stringValue() + " " + text;
  }

  private static JsonNode anonymous(JsonNode response) {
    ObjectNode copy =
        response.asObject().deepCopy().without(List.of("id", "created_at", "completed_at"));
    copy.get("output").forEach(item -> item.asObject().remove(List.of("id", "call_id")));
    return copy;
  }
}
