package dev.baton.router;

import static dev.baton.router.Scripts.breaksAfter;
import static dev.baton.router.Scripts.says;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.protocol.Failure;
import dev.baton.router.answer.PartialJson;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

class MessagesTest {
  private static final String HI = "{'role':'user','content':'Hi'}";
  private static final String TOOLS =
      ",'tools':[{'name':'weather','input_schema':{'type':'object'}}]";

  @RegisterExtension static final Rig rig = Rig.SHARED;

  @Test
  void anAnswerBecomesBlocksAndCachedTokensAreCountedApart() {
    rig.script(says(rig.spell(Conversations.ANSWER)));
    JsonNode message = send(TOOLS).json();

    assertThat(message.at("/content/0/thinking").stringValue()).isEqualTo("Hm.");
    assertThat(message.at("/content/1/text").stringValue()).isEqualTo("Wait.");
    assertThat(message.at("/content/2/input/city").stringValue()).isEqualTo("Köln");
    assertThat(message.get("stop_reason").stringValue()).isEqualTo("tool_use");
    assertThat(message.at("/usage/cache_read_input_tokens").intValue())
        .isEqualTo(Scripts.CACHED_TOKENS);
    assertThat(message.at("/usage/input_tokens").intValue() + Scripts.CACHED_TOKENS)
        .isEqualTo(rig.takeOrders().getLast().generation().tokens().length);
    assertThat(rig.metric("baton_requests_total{endpoint=\"messages\"")).isPositive();
  }

  @Test
  void eventsRebuildTheWholeMessageWhereverItIsCut() {
    int[] answer = rig.spell(Conversations.ANSWER);
    rig.script(says(answer));
    for (int tokens = answer.length; tokens > 0; tokens -= 3) {
      String limited = TOOLS + ",'max_tokens':" + tokens;
      JsonNode whole = send(limited).json();

      assertThat(anonymous(rebuilt(send(limited + ",'stream':true").parts())))
          .isEqualTo(anonymous(whole));
      assertThat(whole.get("stop_reason").stringValue())
          .isEqualTo(tokens == answer.length ? "tool_use" : "max_tokens");
    }
  }

  @Test
  void aStopSequenceIsNamed() {
    rig.script(says(rig.spell("a, b. c")));
    JsonNode message = send(",'stop_sequences':['!','.']").json();

    assertThat(message.at("/content/0/text").stringValue()).isEqualTo("a, b");
    assertThat(message.get("stop_reason").stringValue()).isEqualTo("stop_sequence");
    assertThat(message.get("stop_sequence").stringValue()).isEqualTo(".");
    assertThat(send("").json().get("stop_reason").stringValue()).isEqualTo("end_turn");
  }

  @Test
  void aLimitBeyondTheContextEndsWithTheContext() {
    rig.script(says(rig.spell("a")[0]));

    String nearlyAll = "\\u0001".repeat(FakeNode.CONTEXT_LIMIT - 100);

    assertThat(
            rig.post(
                    "/v1/messages",
                    "{'max_tokens':500,'messages':[{'role':'user','content':'" + nearlyAll + "'}]}")
                .json()
                .get("stop_reason")
                .stringValue())
        .isEqualTo("model_context_window_exceeded");
  }

  @Test
  void blocksMakeThePromptOfTheSameChat() {
    String body =
        """
        {'system':[{'type':'text','text':'x-anthropic-billing-header: cch=7a'},
                   {'type':'text','text':'Be brief.','cache_control':{'type':'ephemeral'}}],
         'context_management':{'edits':[{'type':'clear_thinking_20251015','keep':'all'}]},
         'messages':[{'role':'user','content':[{'type':'text','text':'Hi'}]},
          {'role':'assistant','content':[{'type':'thinking','thinking':'Hm.','signature':'s'},
            {'type':'text','text':'Wait.'},
            {'type':'tool_use','id':'c','name':'weather','input':{'city':'Köln'}}]},
          {'role':'user','content':[
            {'type':'tool_result','tool_use_id':'c','content':[{'type':'text','text':'Rain'}]}]}]\
        """
            + TOOLS
            + "}";

    assertThat(rig.promptOf("/v1/messages", body)).isEqualTo(Conversations.secondTurn(rig));
    assertThat(rig.post("/v1/messages/count_tokens", body).json().get("input_tokens").intValue())
        .isEqualTo(Conversations.secondTurn(rig).length);
  }

  @Test
  void aLastMessageOfTheAssistantIsContinued() {
    String messages = "{'messages':[" + HI + ",{'role':'assistant','content':'It is'}]";

    assertThat(rig.promptOf("/v1/messages", messages + "}"))
        .isEqualTo(
            rig.promptOf("/v1/chat/completions", messages + ",'continue_final_message':true}"));
  }

  @Test
  void theKeyMayComeInAnthropicsHeader() {
    rig.script(says(rig.eos));
    var request =
        rig.postOf("/v1/messages", "{'messages':[" + HI + "]}").setHeader("authorization", "");

    assertThat(rig.send(request.setHeader("x-api-key", Rig.KEY)).join().status()).isEqualTo(200);
    error(rig.send(request.setHeader("x-api-key", "wrong")).join(), 401, "authentication_error");
  }

  @Test
  void aStreamThatCannotGoOnEndsInAnErrorEvent() {
    rig.script(breaksAfter(2, rig.spell("Hello"), Scripts.failure(Failure.INVALID)));
    JsonNode last = send(",'stream':true").parts().getLast();

    assertThat(last.get("type").stringValue()).isEqualTo("error");
    assertThat(last.at("/error/message").stringValue()).contains("scripted");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          'system':7                                          | system
          'system':[{'type':'image'}]                         | system[0].type
          'system':[{'type':'document','source':{'type':'url'}}] | system[0].source.type
          'tools':[{'type':'bash_20250124','name':'bash'}]    | tools[0].type
          'tool_choice':{'type':'any'}                        | tool_choice
          'tool_choice':{'type':'tool','name':'f'}            | tool_choice.name
          'mcp_servers':[{}]                                  | mcp_servers
          'context_management':{'edits':[{'type':'compact'}]} | context_management.edits[0]
          'max_tokens':0                                      | max_tokens
          """)
  void aBadFieldIsNamedInAnthropicsShape(String field, String name) {
    assertThat(error(send("," + field), 400, "invalid_request_error")).startsWith("'" + name + "'");
  }

  private static Reply send(String fields) {
    return rig.post("/v1/messages", "{'messages':[" + HI + "]" + fields + "}");
  }

  private static String error(Reply reply, int status, String type) {
    assertThat(reply.status()).as(reply.http().body()).isEqualTo(status);
    assertThat(reply.json().get("type").stringValue()).isEqualTo("error");
    assertThat(reply.json().at("/error/type").stringValue()).isEqualTo(type);
    return reply.json().at("/error/message").stringValue();
  }

  private static JsonNode rebuilt(List<JsonNode> events) {
    ObjectNode message = events.getFirst().get("message").asObject();
    StringBuilder input = new StringBuilder();
    for (JsonNode event : events.subList(1, events.size() - 1)) {
      JsonNode block = message.get("content").path(event.path("index").asInt(0));
      switch (event.get("type").stringValue()) {
        case "content_block_start" ->
            message.withArrayProperty("content").add(event.get("content_block"));
        case "content_block_delta" ->
            event
                .get("delta")
                .asObject()
                .without("type")
                .forEachEntry((name, text) -> {
                  if (name.equals("partial_json")) {
                    String whole = PartialJson.object(input.append(text.stringValue()).toString());
                    block.asObject().set("input", JsonMapper.shared().readTree(whole));
                  } else {
                    block.asObject().put(name, block.get(name).stringValue() + text.stringValue());
                  }
                });
        case "message_delta" ->
            message.setAll(event.get("delta").asObject()).set("usage", event.get("usage"));
        default -> assertThat(event.get("type").stringValue()).isEqualTo("content_block_stop");
      }
    }
    assertThat(events.getLast().get("type").stringValue()).isEqualTo("message_stop");
    return message;
  }

  private static JsonNode anonymous(JsonNode message) {
    JsonNode copy = message.deepCopy();
    copy.get("content").forEach(block -> block.asObject().remove("id"));
    return copy.asObject().without("id");
  }
}
