package dev.baton.router;

import static dev.baton.router.Scripts.says;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class AnswersTest {
  @RegisterExtension static final Rig rig = Rig.SHARED;

  @Test
  void aChatAnswerHasOpenAisShapeAndNamesItsNodes() {
    rig.script(says(rig.spell("Hello")));
    Reply reply = rig.chat("");

    JsonNode answer = reply.json();
    int prompt = rig.takeOrders().getFirst().generation().tokens().length;
    assertThat(answer.get("id").stringValue()).startsWith("chatcmpl-");
    assertThat(answer.get("object").stringValue()).isEqualTo("chat.completion");
    assertThat(answer.get("model").stringValue()).isEqualTo("test/tiny");
    assertThat(answer.get("choices"))
        .isEqualTo(
            json(
                "[{'index':0,'logprobs':null,'finish_reason':'stop',"
                    + "'message':{'role':'assistant','content':'Hello','refusal':null}}]"));
    assertThat(answer.get("usage")).isEqualTo(usage(prompt, 6));
    assertThat(reply.header("x-baton-decode")).isIn("d1", "d2");
    assertThat(reply.header("x-baton-prefill")).isEqualTo("p1");
    assertThat(reply.header("x-request-id")).isNotBlank();
  }

  @Test
  void aChatStreamOpensWithTheRoleAndEndsWithTheUsageIfAsked() {
    rig.script(says(rig.spell("Hi")));
    Reply reply = rig.chat(",'stream':true,'stream_options':{'include_usage':true}");

    List<JsonNode> chunks = reply.parts();
    int prompt = rig.takeOrders().getFirst().generation().tokens().length;
    assertThat(chunks).allMatch(c -> c.get("object").stringValue().equals("chat.completion.chunk"));
    assertThat(chunks.getFirst().at("/choices/0/delta/role").stringValue()).isEqualTo("assistant");
    assertThat(chunks.getLast().get("choices")).isEmpty();
    assertThat(chunks.getLast().get("usage")).isEqualTo(usage(prompt, 3));
    assertThat(reply.isDone()).isTrue();
    assertThat(reply.header("x-baton-prefill")).isEqualTo("p1");
    assertThat(rig.chat(",'stream':true").parts()).noneMatch(chunk -> chunk.has("usage"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          né 🙂     | ``                              | né 🙂   | stop   | 9
          ``        | ``                              | ``      | stop   | 1
          abc       | ,'max_tokens':1                 | a       | length | 1
          abc       | ,'max_completion_tokens':2      | ab      | length | 2
          abcdef    | ,'stop':'cde'                   | ab      | stop   | 5
          abcdef    | ,'stop':['x','ab','']           | ``      | stop   | 2
          abcd      | ,'stop':'cde'                   | abcd    | stop   | 5
          abcd      | ,'stop':'cde','max_tokens':4    | abcd    | length | 4
          abcd      | ,'stop':'cd','max_tokens':4     | ab      | stop   | 4
          ab        | ,'ignore_eos':true,'max_tokens':5 | ab    | length | 5
          """)
  void streamedEqualsUnstreamedOnBothEndpoints(
      String made, String fields, String text, String finish, int tokens) {
    rig.script(says(rig.spell(made)));
    String streamed = fields + ",'stream':true,'stream_options':{'include_usage':true}";
    for (Reply reply :
        List.of(
            rig.chat(fields), rig.chat(streamed), rig.complete(fields), rig.complete(streamed))) {
      assertThat(reply.text()).isEqualTo(text);
      assertThat(reply.finishReason()).isEqualTo(finish);
      assertThat(reply.parts().getLast().at("/usage/completion_tokens").intValue())
          .isEqualTo(tokens);
    }
  }

  @Test
  void aStopTokenEndsTheAnswerAndIsNotShown() {
    int[] answer = rig.spell("abc");
    rig.script(says(answer));
    Reply reply = rig.complete(",'stop_token_ids':[" + answer[1] + "]");
    assertThat(reply.text()).isEqualTo("a");
    assertThat(reply.finishReason()).isEqualTo("stop");
  }

  @Test
  void textThatLooksLikeAnEventStaysText() {
    String text = "a\n\ndata: [DONE]\n\n<script>";
    rig.script(says(rig.spell(text)));
    assertThat(rig.chat(",'stream':true").text()).isEqualTo(text);
  }

  @Test
  void chatLogprobsCarryEachTokensBytes() {
    rig.script(says(rig.spell("aé")));
    JsonNode content =
        rig.chat(",'logprobs':true,'top_logprobs':2").json().at("/choices/0/logprobs/content");

    assertThat(content).hasSize(4);
    assertThat(content.at("/0/top_logprobs/0"))
        .isEqualTo(json("{'token':'a','logprob':-0.5,'bytes':[97]}"));
    assertThat(content.at("/0/top_logprobs/1/logprob").doubleValue()).isEqualTo(-9999);
    assertThat(content.at("/1/token").stringValue()).isEqualTo("bytes:\\xc3");
    assertThat(content.at("/1/bytes")).isEqualTo(json("[195]"));
    assertThat(
            rig.chat(",'logprobs':true,'top_logprobs':2,'stream':true").parts().stream()
                .flatMap(chunk -> chunk.at("/choices/0/logprobs/content").valueStream()))
        .containsExactlyElementsOf(content);
  }

  @Test
  void completionLogprobsAreParallelListsAndCanNameTokensById() {
    int[] answer = rig.spell("ab");
    rig.script(says(answer));
    assertThat(rig.complete(",'logprobs':0,'max_tokens':2").json().at("/choices/0/logprobs"))
        .isEqualTo(
            json(
                "{'tokens':['a','b'],'token_logprobs':[-0.5,-0.5],"
                    + "'top_logprobs':[{'a':-0.5},{'b':-0.5}],'text_offset':[0,1]}"));

    JsonNode byId = rig.complete(",'logprobs':2,'return_tokens_as_token_ids':true").json();
    assertThat(byId.at("/choices/0/logprobs/top_logprobs/0").propertyNames())
        .containsExactly("token_id:" + answer[0], "token_id:" + (answer[0] + 1));
  }

  private static JsonNode usage(int prompt, int completion) {
    return json(
        """
        {'prompt_tokens':%d,'completion_tokens':%d,'total_tokens':%d,
         'prompt_tokens_details':{'cached_tokens':%d},'completion_tokens_details':{'reasoning_tokens':0}}
        """
            .formatted(prompt, completion, prompt + completion, Scripts.CACHED_TOKENS));
  }

  private static JsonNode json(String text) {
    return JsonMapper.shared().readTree(text.replace('\'', '"'));
  }
}
