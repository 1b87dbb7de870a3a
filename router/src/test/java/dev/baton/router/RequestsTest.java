package dev.baton.router;

import static dev.baton.router.Scripts.says;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import dev.baton.protocol.Generation;
import dev.baton.protocol.Sampling;
import dev.baton.router.request.Limits;
import dev.baton.router.request.RequestParser;
import java.io.ByteArrayInputStream;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.json.JsonMapper;

class RequestsTest {
  private static final String CHAT = "/v1/chat/completions";
  private static final String COMPLETIONS = "/v1/completions";

  @RegisterExtension static final Rig rig = Rig.SHARED;

  @BeforeEach
  void answerEverything() {
    rig.script(says(rig.spell("ok")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {'role':'user','content':'Hi'}    | {'role':'user','content':[{'type':'text','text':'Hi'}]}
          {'role':'user','content':'Hi'}    | {'role':'user','content':'Hi','name':null,'tool_calls':null}
          {'role':'user','content':'a\\nb'} | {'role':'user','content':[{'type':'text','text':'a'},{'type':'text','text':'b'}]}
          {'role':'user','content':'a\\nb'} | {'role':'user','content':['a',{'type':'input_text','text':'b'}]}
          {'role':'tool','content':''}      | {'role':'tool','content':null}
          {'role':'assistant','content':'No'} | {'role':'assistant','content':[{'type':'refusal','refusal':'No'}]}
          {'role':'system','content':'Hi'}  | {'role':'developer','content':'Hi'}
          {'role':'assistant','content':''} | {'role':'assistant','content':null,'tool_calls':[]}
          {'role':'assistant','content':'','tool_calls':[{'function':{'name':'f','arguments':'{}'}}]} | {'role':'assistant','tool_calls':[{'function':{'name':'f','arguments':''}}]}
          """)
  void equivalentMessagesGiveTheSamePrompt(String plain, String variant) {
    String body = "{'messages':[%s,{'role':'user','content':'Go on'}]}";
    assertThat(sent(rig.post(CHAT, body.formatted(variant))).tokens())
        .isEqualTo(sent(rig.post(CHAT, body.formatted(plain))).tokens());
  }

  @Test
  void contentBesideCallsMayBeNullAbsentOrEmpty() {
    String body =
        "{'messages':[{'role':'user','content':'Hi'},{'role':'assistant',%s'tool_calls':[{'function':{'name':'f'}}]}]}";
    int[] absent = sent(rig.post(CHAT, body.formatted(""))).tokens();
    for (String content : List.of("'content':null,", "'content':'',", "'content':[],")) {
      assertThat(sent(rig.post(CHAT, body.formatted(content))).tokens()).isEqualTo(absent);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void brokenJsonOrAnUnknownModelGetsAStatusBeforeAnyEvent(boolean stream) {
    assertThat(rig.chat(",'stream':" + stream + ",").error(400, null)).contains("JSON");
    assertThat(rig.complete(",'model':'gpt-4','stream':" + stream).error(404, "model"))
        .contains("gpt-4");
  }

  @ParameterizedTest
  @ValueSource(strings = {"{{ 1 + 1 }}", "<script>alert(1)</script>", "a\r\n\r\ndata: [DONE]\n\nb"})
  void markupStaysTextInThePromptAndTheStreamAndIsNeverLogged(String text) {
    String quoted = JsonMapper.shared().writeValueAsString(text);
    ListAppender<ILoggingEvent> log = new ListAppender<>();
    Logger root = (Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME);
    log.start();
    root.addAppender(log);
    rig.script(says(rig.spell(text)));

    Reply reply =
        rig.post(
            CHAT, "{'stream':true,'messages':[{'role':'user','content':%s}]}".formatted(quoted));
    String prompt = rig.promptOf(reply);
    String refusal = rig.chat(",'model':" + quoted).error(404, "model");
    root.detachAppender(log);

    assertThat(prompt).contains(text);
    assertThat(reply.text()).isEqualTo(text);
    assertThat(reply.http().body().lines()).containsOnlyOnce("data: [DONE]");
    assertThat(refusal).contains(text);
    assertThat(log.list).noneMatch(event -> event.getFormattedMessage().contains(text));
  }

  @Test
  void templateVariablesReachTheTemplate() {
    assertThat(sent(rig.chat(",'chat_template_kwargs':{'add_generation_prompt':false}")).tokens())
        .hasSizeLessThan(sent(rig.chat("")).tokens().length);
  }

  @Test
  void aBatchOfOneIsThatPrompt() {
    assertThat(sent(rig.post(COMPLETIONS, "{'prompt':[[5,6]]}")).tokens()).containsExactly(5, 6);
    assertThat(sent(rig.post(COMPLETIONS, "{'prompt':['Hi']}")).tokens())
        .isEqualTo(sent(rig.post(COMPLETIONS, "{'prompt':'Hi'}")).tokens());
  }

  @Test
  void samplingSettingsReachTheNodeAndAMissingSeedIsDrawn() {
    assertThat(sent(rig.chat(",'temperature':0.5,'top_k':7,'top_p':0.25,'seed':9")).sampling())
        .isEqualTo(new Sampling(0.5f, 7, 0.25f, 9, 0));
    assertThat(sent(rig.chat(",'top_k':-1,'seed':9")).sampling())
        .isEqualTo(new Sampling(1, 0, 1, 9, 0));
    assertThat(sent(rig.chat(",'top_p':0")).sampling()).isEqualTo(Sampling.GREEDY);
    assertThat(sent(rig.chat("")).sampling().seed())
        .isNotEqualTo(sent(rig.chat("")).sampling().seed());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        ",'model':'test/tiny','max_tokens':8.0",
        ",'model':null,'stop':null,'seed':null,'stream':null,'max_tokens':null,'logprobs':null,'tools':null",
        ",'n':1,'best_of':1,'echo':false,'presence_penalty':0.0,'frequency_penalty':-0.0,'min_p':0",
        ",'tools':[],'tool_choice':'none','logit_bias':{},'response_format':{'type':'text'}",
        ",'user':'u','store':false,'metadata':{'a':1},'logprobs':false,'top_logprobs':0,'stop':[]"
      })
  void nullNeutralAndHarmlessFieldsChangeNothing(String fields) {
    assertThat(rig.chat(fields).text()).isEqualTo("ok");
    assertThat(rig.complete(fields).text()).isEqualTo("ok");
  }

  @Test
  void curlsDefaultContentTypeAndAByteOrderMarkAreAccepted() {
    HttpRequest.Builder request =
        rig.request(COMPLETIONS)
            .header("content-type", "application/x-www-form-urlencoded")
            .header("x-request-id", "mine-1")
            .POST(BodyPublishers.ofString("\uFEFF{\"prompt\": \"100% a&b=c\"}"));
    Reply reply = rig.send(request).join();
    assertThat(reply.text()).isEqualTo("ok");
    assertThat(reply.header("x-request-id")).isEqualTo("mine-1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          'n':0                                      | n
          'functions':[{'name':'f'}]                 | functions
          'thinking_token_budget':-2                 | thinking_token_budget
          'guided_json':'{'                          | guided_json
          'presence_penalty':2.5                     | presence_penalty
          'logit_bias':{'5':101}                     | logit_bias.5
          'min_p':1e999                              | min_p
          'echo':true                                | echo
          'temperature':'hot'                        | temperature
          'temperature':-1                           | temperature
          'temperature':1e999                        | temperature
          'top_p':1.5                                | top_p
          'top_k':-2                                 | top_k
          'max_tokens':0                             | max_tokens
          'max_tokens':1.5                           | max_tokens
          'max_tokens':2147483647                    | max_tokens
          'seed':99999999999999999999                | seed
          'stream':'yes'                             | stream
          'stream_options':true                      | stream_options
          'stop':[1]                                 | stop[0]
          'stop_token_ids':[99999999]                | stop_token_ids[0]
          'logprobs':true,'top_logprobs':21          | top_logprobs
          'top_logprobs':2                           | top_logprobs
          'chat_template_kwargs':{'messages':[]}     | chat_template_kwargs
          'lora_path':'sql'                          | lora_path
          'stop_regex':'a+'                          | stop_regex
          'repeat_penalty':1.1                       | repeat_penalty
          'reasoning_effort':'extreme'               | reasoning_effort
          'thinking':{'type':'on'}                   | thinking.type
          'structured_outputs':{}                    | structured_outputs
          'structured_outputs':{'grammar':'a'}       | structured_outputs.grammar
          'structured_outputs':{'regex':'('}         | structured_outputs.regex
          'regex':'a','guided_choice':['a']          | guided_choice
          'prompt_logprobs':1,'stream':true          | prompt_logprobs
          'truncate_prompt_tokens':0                 | truncate_prompt_tokens
          'continue_final_message':true,'add_generation_prompt':true | add_generation_prompt
          'logprob_token_ids':[5]                    | logprob_token_ids
          'extra_key':'tenant'                       | extra_key
          'model':7                                  | model
          """)
  void aBadOrUnsupportedFieldIsNamed(String field, String param) {
    rig.chat("," + field).error(400, param);
    assertThat(rig.takeOrders()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          chat/completions | {}                                                  | messages
          chat/completions | {'messages':[]}                                     | messages
          chat/completions | {'messages':[null]}                                 | messages[0]
          chat/completions | {'messages':[{'role':'robot','content':'a'}]}       | messages[0].role
          chat/completions | {'messages':[{'role':'user'}]}                      | messages[0].content
          chat/completions | {'messages':[{'role':'user','content':[{'type':'image_url'}]}]} | messages[0].content[0].type
          completions      | {'prompt':[]}                                       | prompt
          completions      | {'prompt':7}                                        | prompt
          completions      | {'prompt':['a',5]}                                  | prompt[1]
          completions      | {'prompt':[5,-1]}                                   | prompt[1]
          completions      | {'prompt':[5,99999999]}                             | prompt[1]
          completions      | {'prompt':'a'                                       |
          completions      | {'prompt':'a'} x                                    |
          completions      | {'prompt':'a','prompt':'b'}                         |
          completions      | []                                                  |
          completions      | ``                                                  |
          """)
  void aBadPromptOrBodyIsRefused(String route, String body, String param) {
    assertThat(rig.post("/v1/" + route, body).error(400, param)).isNotBlank();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void thePromptMustLeaveRoomForOneToken(boolean stream) {
    rig.decodes.getFirst().contextLimit = 32;
    rig.get("/admin/cluster");
    Reply fits = rig.post(COMPLETIONS, prompt(31, stream));
    assertThat(fits.text()).isEqualTo("o");
    assertThat(fits.finishReason()).isEqualTo("length");
    assertThat(rig.post(COMPLETIONS, prompt(32, stream)).error(400, "prompt"))
        .contains("32 tokens");
    assertThat(rig.post(COMPLETIONS, prompt(33, stream)).error(400, "prompt")).contains("has 33");
    assertThat(
            rig.post(COMPLETIONS, "{'prompt':'" + "a ".repeat(1 << 20) + "'}").error(400, "prompt"))
        .contains("characters");
  }

  @Test
  void anOversizedBodyIsRefusedWhetherOrNotItsLengthIsAnnounced() {
    byte[] body = new byte[(8 << 20) + 1];
    for (HttpRequest.BodyPublisher publisher :
        List.of(
            BodyPublishers.ofByteArray(body),
            BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(body)))) {
      Reply reply = rig.send(rig.request(COMPLETIONS).POST(publisher)).join();
      assertThat(reply.error(413, null)).contains("8 MiB");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'messages':[%s{}]}",
        "{'messages':[{'role':'assistant','tool_calls':[{'function':{'name':'f','arguments':'[%s{}]'}}]}]}"
      })
  void aBodyOfTooManyValuesIsRefusedBeforeItFillsTheHeap(String body) {
    Reply reply = rig.post(CHAT, body.formatted("{},".repeat(150_000)));
    assertThat(reply.error(413, null)).contains("the limit is 300000");
  }

  @Test
  void aLargerBodyLimitAdmitsMoreValues() {
    RequestParser parser = new RequestParser("m", 8, new Limits(16, 64, 32, 1, 1, 1, 1, 1));
    String body = "{\"tokens\":%s}".formatted(Collections.nCopies(400_000, 5));

    assertThat(parser.parseDetokenize(body.getBytes(UTF_8))).hasSize(400_000);
  }

  @Test
  void nestingIsLimited() {
    IntFunction<Reply> nested = n -> rig.chat(",'metadata':" + "[".repeat(n) + "]".repeat(n));
    assertThat(nested.apply(63).text()).isEqualTo("ok");
    assertThat(nested.apply(64).error(400, null)).contains("64 levels");
    assertThat(nested.apply(100_000).error(400, null)).contains("64 levels");
  }

  @Test
  void stopsAreLimitedAsConfigured() {
    assertThat(rig.chat(",'stop':" + Collections.nCopies(8, "'x'")).text()).isEqualTo("ok");
    assertThat(rig.chat(",'stop':" + Collections.nCopies(9, "'x'")).error(400, "stop"))
        .contains("at most 8");
    assertThat(rig.chat(",'stop':'" + "x".repeat(1025) + "'").error(400, "stop"))
        .contains("at most 1024");
  }

  @Test
  void aPromptOf256KiTokenIdsIsJudgedByTheContextLimit() {
    assertThat(rig.post(COMPLETIONS, prompt(256 << 10, false)).error(400, "prompt"))
        .contains("has 262144");
  }

  @Test
  void anUnknownModelRouteOrMethodGetsOpenAisErrorShape() {
    assertThat(rig.chat(",'model':'gpt-4','stream':true").error(404, "model"))
        .contains("test/tiny");
    assertThat(rig.post("/chat/completions", "{}").error(404, null)).contains(CHAT);
    assertThat(rig.get(CHAT).error(405, null)).contains("Use POST");
    assertThat(rig.get(CHAT).header("allow")).isEqualTo("POST");
  }

  private static String prompt(int tokens, boolean stream) {
    return "{'prompt':%s,'stream':%s}".formatted(Collections.nCopies(tokens, 5), stream);
  }

  private static Generation sent(Reply reply) {
    assertThat(reply.text()).isEqualTo("ok");
    return rig.takeOrders().getFirst().generation();
  }
}
