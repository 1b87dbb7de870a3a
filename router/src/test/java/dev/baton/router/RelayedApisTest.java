package dev.baton.router;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.protocol.Role;
import dev.baton.router.standin.Engine;
import dev.baton.router.standin.Sglang;
import dev.baton.router.standin.Vllm;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The Responses, Messages and pooling routes, on every kind of foreign pool. */
@ParameterizedClass
@ValueSource(strings = {"big/vllm", "big/sglang", "plain"})
class RelayedApisTest {
  @RegisterExtension static final PoolRig rig = PoolRig.SHARED;

  /** An API's events as the engines write them, for 10 tokens in, 4 of them cached, and 2 out. */
  enum Api {
    RESPONSES(
        "'input':'Hi','max_output_tokens':9",
        event("response.created", "'response':{'usage':null}")
            + event("response.in_progress", "'response':{}"),
        event("response.output_text.delta", "'delta':'A','sequence_number':2"),
        event("response.completed", "'response':{'usage':%s,'tools':'" + "x".repeat(5000) + "'}"),
        event("response.failed", "'response':{'error':{'code':'server_error','message':'broken'}}"),
        "{'input_tokens':10,'input_tokens_details':{'cached_tokens':4},'output_tokens':2}",
        "{'input_tokens':10,'input_tokens_details':{'cached_tokens':10},'output_tokens':2}"),
    MESSAGES(
        "'messages':[{'role':'user','content':'Hi'}],'max_tokens':9",
        event("message_start", "'message':{'usage':{'input_tokens':10,'output_tokens':0}}"),
        event("content_block_delta", "'delta':{'text':'A'}"),
        event("message_delta", "'usage':%s") + event("message_stop", "'a':1"),
        event("error", "'error':{'type':'api_error','message':'broken'}")
            + event("message_stop", "'a':1"),
        "{'input_tokens':6,'cache_read_input_tokens':4,'output_tokens':2}",
        "{'input_tokens':0,'cache_read_input_tokens':10,'output_tokens':2}");

    final String route = "/v1/" + name().toLowerCase(Locale.ROOT);
    final String fields;
    final String opening;
    final String token;
    final String closing;
    final String error;
    final String usage;
    final String usageOfAllPulled;

    Api(
        String fields,
        String opening,
        String token,
        String closing,
        String error,
        String usage,
        String usageOfAllPulled) {
      this.fields = fields;
      this.opening = opening;
      this.token = token;
      this.closing = closing;
      this.error = error;
      this.usage = usage.replace('\'', '"');
      this.usageOfAllPulled = usageOfAllPulled.replace('\'', '"');
    }

    String stream(String withUsage) {
      return opening + token + closing.replace("%s", withUsage);
    }

    static String event(String type, String fields) {
      return "event: %1$s\ndata: {'type':'%1$s',%2$s}\n\n"
          .formatted(type, fields)
          .replace('\'', '"');
    }
  }

  private final Engine engine;

  RelayedApisTest(String model) {
    engine = rig.engine(model);
  }

  @ParameterizedTest
  @EnumSource
  void namedEventsArriveIntactAndTheirUsageIsCounted(Api api) {
    decodeStreams(api.stream(api.usage));

    Reply reply = ask(api, ",'stream':true");

    assertThat(reply.http().body()).isEqualTo(api.stream(api.usage));
    assertThat(reply.header("x-baton-prefill") == null)
        .isEqualTo(engine.of(Role.PREFILL).isEmpty());
    assertThat(counts(reply)).containsExactly(200, 10, 4, 2);
  }

  @ParameterizedTest
  @EnumSource
  void aWholeAnswerHasThePrefillWorkersCacheHit(Api api) {
    rig.vllm.passesCachedTokens = false;
    String usage = engine instanceof Vllm ? api.usageOfAllPulled : api.usage;
    engine.nextDecode(request -> request.answer(200, "{'usage':" + usage + "}"));
    decodeStreams(api.stream(usage));

    assertThat(ask(api, "").http().body()).isEqualTo("{\"usage\":" + api.usage + "}");
    Reply streamed = ask(api, ",'stream':true");
    assertThat(streamed.http().body()).contains(api.usage).hasSameSizeAs(api.stream(api.usage));
    assertThat(counts(streamed)).containsExactly(200, 10, 4, 2);
  }

  @ParameterizedTest
  @EnumSource
  void theUsageAtTheEndOfALongStreamIsCounted(Api api) {
    decodeStreams(api.stream(api.usage).replace(api.token, api.token.repeat(200)));

    assertThat(counts(ask(api, ",'stream':true"))).containsExactly(200, 10, 4, 2);
  }

  @Test
  void aPromptThatOnlyTheFirstEventCountsIsCounted() {
    decodeStreams(Api.MESSAGES.stream("{\"output_tokens\":2}"));

    assertThat(counts(ask(Api.MESSAGES, ",'stream':true"))).containsExactly(200, 10, 0, 2);
  }

  @ParameterizedTest
  @EnumSource
  void anErrorAfterOnlyTheOpeningEventsIsRetriedUnseen(Api api) {
    decodeStreams(api.opening + api.error);
    decodeStreams(api.stream(api.usage));

    assertThat(ask(api, ",'stream':true").http().body()).isEqualTo(api.stream(api.usage));
  }

  @ParameterizedTest
  @EnumSource
  void aStreamThatHasBegunEndsWithOneErrorEventOfItsApi(Api api) {
    String begun = api.opening + api.token;
    decodeStreams(begun + api.error);
    decodeStreams(begun);

    Reply told = ask(api, ",'stream':true");
    String cut = ask(api, ",'stream':true").http().body();

    assertThat(told.http().body()).isEqualTo(begun + api.error);
    assertThat(counts(told)).startsWith(503);
    assertThat(cut).startsWith(begun + "event: error\ndata: ");
    JsonNode error = JsonMapper.shared().readTree(cut.substring(cut.lastIndexOf("data: ") + 6));
    assertThat(error.get("type").stringValue()).isEqualTo("error");
    assertThat(error.at("/error/message").stringValue()).contains("ended early");
    assertThat(error.path("sequence_number").asInt(0)).isEqualTo(api == Api.RESPONSES ? 3 : 0);
  }

  @Test
  void aRefusedMessageHasAnthropicsShape() {
    String error = "{'type':'error','error':{'type':'invalid_request_error','message':'%s'}}";
    engine.nextDecode(request -> request.answer(400, error.formatted("too long")));
    decodeStreams(
        Api.MESSAGES.opening
            + "event: error\ndata: "
            + error.formatted("no bootstrap room id").replace('\'', '"')
            + "\n\n");

    assertThat(ask(Api.MESSAGES, "").http().body().replace('"', '\''))
        .isEqualTo(error.formatted("too long"));
    Reply roomless = ask(Api.MESSAGES, ",'stream':true");
    assertThat(roomless.status()).isEqualTo(400);
    assertThat(roomless.http().body())
        .contains(engine instanceof Sglang ? "HEADER_OVERRIDES=1" : "no bootstrap room");
  }

  @Test
  void aStoredResponseIsContinuedRetrievedAndCancelledOnItsOwnWorker() {
    engine.nextDecode(
        request -> request.answer(200, "{'id':" + request.body().get("request_id") + "}"));
    Reply first = ask(Api.RESPONSES, "");
    String id = first.json().get("id").stringValue();
    if (engine instanceof Sglang) {
      assertThat(
              ask(Api.RESPONSES, ",'previous_response_id':'" + id + "'")
                  .error(400, "previous_response_id"))
          .contains("stores no responses", "whole conversation");
      return;
    }
    Engine.Script echo = request -> request.answer(200, "{'route':'" + request.route + "'}");
    engine.next(Role.DECODE, echo, echo, echo, echo);

    ask(Api.RESPONSES, ",'previous_response_id':'" + id + "'");
    ask(Api.RESPONSES, ",'previous_response_id':'" + id + "'");
    String route = "/v1/responses/" + id;
    assertThat(rig.router.get(route + "?starting_after=3").http().body())
        .contains(route + "?starting_after=3");
    assertThat(rig.router.post(route + "/cancel", "").http().body()).contains(route + "/cancel");

    assertThat(engine.of(Role.DECODE))
        .extracting(worker -> worker.received.size())
        .containsExactlyInAnyOrder(5, 0);
    assertThat(engine.received(Role.PREFILL)).hasSizeLessThan(2);
    assertThat(rig.router.get(route + "/input_items").error(400, "response_id"))
        .contains("only retrieve or cancel");
    assertThat(
            ask(Api.RESPONSES, ",'previous_response_id':'resp_1'")
                .error(400, "previous_response_id"))
        .contains("whole conversation");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/v1/embeddings",
        "/v2/embed",
        "/encode",
        "/v1/rerank",
        "/v2/rerank",
        "/rerank",
        "/v1/score",
        "/score"
      })
  void aPoolingRequestGoesToOneWorkerThatComputesPrompts(String route) {
    Role role = engine.of(Role.PREFILL).isEmpty() ? Role.DECODE : Role.PREFILL;
    engine.next(
        role,
        request -> request.answer(503, "{}"),
        request -> request.answer(200, "{'usage':{'prompt_tokens':10}}"));

    Reply reply =
        rig.router.post(route, "{'model':'" + engine.model + "','input':['a','b'],'n':2}");

    assertThat(counts(reply)).containsExactly(200, 10, 0, 0);
    assertThat(engine.workers.stream().flatMap(worker -> worker.received.stream()))
        .extracting(request -> request.route)
        .containsExactly(route, route);
    assertThat(rig.router.send(rig.router.keyless(route)).join().status()).isEqualTo(401);
  }

  @Test
  void aModelThatCannotEmbedIsRefusedAndNoWorkerIsBlamed() {
    Role role = engine.of(Role.PREFILL).isEmpty() ? Role.DECODE : Role.PREFILL;
    engine.next(
        role,
        request ->
            request.answer(
                501, "{'error':{'message':'no embeddings','type':'t','param':null,'code':501}}"));

    assertThat(
            rig.router.post("/v1/embeddings", "{'model':'" + engine.model + "'}").error(501, null))
        .isEqualTo("no embeddings");
    assertThat(rig.router.post("/v1/embeddings", "{'input':'a'}").error(400, "model"))
        .contains("only generates text");
  }

  @Test
  void tokensAreCountedByADecodeWorker() {
    engine.next(Role.DECODE, request -> request.answer(200, "{'input_tokens':7}"));

    Reply reply = rig.router.post("/v1/messages/count_tokens", "{'model':'" + engine.model + "'}");

    assertThat(reply.json().get("input_tokens").intValue()).isEqualTo(7);
  }

  private Reply ask(Api api, String fields) {
    return rig.router.post(
        api.route, "{'model':'%s',%s%s}".formatted(engine.model, api.fields, fields));
  }

  private static List<Integer> counts(Reply reply) {
    JsonNode timeline = rig.router.timeline(reply);
    return Stream.of("status", "promptTokens", "cachedTokens", "generatedTokens")
        .map(name -> timeline.get(name).intValue())
        .toList();
  }

  private void decodeStreams(String events) {
    engine.nextDecode(request -> {
      for (String event : events.split("(?<=\n\n)", 0)) {
        request.chunk(event);
      }
      request.end();
    });
  }
}
