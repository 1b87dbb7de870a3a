package dev.baton.router;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.baton.protocol.Role;
import dev.baton.router.standin.Engine;
import dev.baton.router.standin.Exchange;
import java.io.IOException;
import java.net.Socket;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** What every kind of foreign pool does for its clients. */
@ParameterizedClass
@ValueSource(strings = {"big/vllm", "big/sglang", "plain"})
class RelayTest {
  @RegisterExtension static final PoolRig rig = PoolRig.SHARED;

  private static final String STREAM = ",'stream':true";
  private static final String WITH_USAGE = STREAM + ",'stream_options':{'include_usage':true}";
  private static final String TOKEN = "{'choices':[{'index':0,'text':'A'}]}";

  private final Engine engine;

  RelayTest(String model) {
    engine = rig.engine(model);
  }

  @Test
  void aChatIsAnsweredAndItsFieldsArriveAsTheyWereWritten() {
    String fields =
        "'messages':[ {'role':'user', 'content':'Hi \\'é\\\\'} ],'top_p':1.50e-1,'new_field':{'a':[1,{}]}";
    Reply reply =
        rig.router.post("/v1/chat/completions", "{'model':'" + engine.model + "'," + fields + "}");

    assertThat(reply.text()).isEqualTo("Hi____/0");
    Exchange request = engine.received(Role.DECODE).getFirst();
    assertThat(request.text).contains(fields.replace('\'', '"'));
    assertThat(request.route).isEqualTo("/v1/chat/completions");
    assertThat(request.headers)
        .containsEntry("x-request-id", reply.header("x-request-id"))
        .doesNotContainValue("Bearer " + Rig.KEY);
    assertThat(reply.header("x-baton-decode")).isNotBlank();
    assertThat(reply.header("x-baton-prefill") == null)
        .isEqualTo(engine.of(Role.PREFILL).isEmpty());
  }

  @Test
  void onlyAPoolThatWasGivenLimitsIsJudged() {
    JsonNode whole = rig.router.timeline(rig.complete(engine, ""));
    JsonNode streamed = rig.router.timeline(rig.complete(engine, STREAM));

    boolean hasLimits = engine.equals(rig.plain);
    assertThat(whole.get("missed").asString("")).isEqualTo(hasLimits ? "total" : "");
    assertThat(streamed.get("missed").asString("")).matches(hasLimits ? "ttft|both" : "");
  }

  @Test
  void aStreamArrivesByteForByteHoweverItIsCutUp() {
    String stream =
        ": ping\r\n\r\ndata: {\"a\":\"é\"}\r\n\r\nevent: x\ndata: {}\n\ndata: [DONE]\n\n";
    engine.nextDecode(request -> {
      for (int i = 0; i < stream.length(); i++) {
        request.chunk(stream.substring(i, i + 1));
      }
      request.end();
    });

    Reply reply = rig.complete(engine, STREAM);
    assertThat(reply.http().body()).isEqualTo(stream);
    assertThat(reply.header("content-type")).startsWith("text/event-stream");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", WITH_USAGE})
  void usageReachesTheClientAndTheTimeline(String stream) {
    Reply reply = rig.complete(engine, stream);

    assertThat(reply.parts().getLast().at("/usage/completion_tokens").intValue()).isEqualTo(2);
    JsonNode timeline = rig.router.timeline(reply);
    assertThat(timeline.get("status").intValue()).isEqualTo(200);
    assertThat(timeline.get("promptTokens").intValue()).isEqualTo(Engine.PROMPT_TOKENS);
    assertThat(timeline.at("/attempts/0/tokens").intValue()).isEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", WITH_USAGE})
  void severalChoicesOfSeveralPromptsMakeOneAnswer(String stream) {
    Reply reply = rig.complete(engine, ",'prompt':['a','b'],'n':2,'seed':7" + stream);

    assertThat(reply.texts()).containsExactly("a/7", "a/8", "b/7", "b/8");
    assertThat(reply.parts().stream().map(part -> part.get("id")).distinct()).hasSize(1);
    assertThat(reply.parts()).filteredOn(part -> part.has("usage")).hasSize(1);
    JsonNode usage = reply.parts().getLast().get("usage");
    assertThat(usage.get("prompt_tokens").intValue()).isEqualTo(2 * Engine.PROMPT_TOKENS);
    assertThat(usage.get("completion_tokens").intValue()).isEqualTo(8);
    assertThat(reply.http().body().split("\\[DONE]", -1)).hasSize(stream.isEmpty() ? 1 : 2);
  }

  @Test
  void aChatsRoleArrivesWithItsFirstToken() {
    engine.nextDecode(request -> {
      request.event(
          "{'choices':[{'delta':{'reasoning_content':null,'role':'assistant','content':''}}]}");
      request.event(TOKEN);
      request.event("[DONE]");
      request.end();
    });

    assertThat(rig.complete(engine, STREAM).parts())
        .extracting(part -> part.at("/choices/0/delta").has("role"))
        .containsExactly(true, false);
  }

  @Test
  void aBatchKeepsItsOrderAndTokenIdsAreNoBatch() {
    assertThat(rig.complete(engine, ",'prompt':[ 'a' , 'b','c']").texts())
        .containsExactly("a/0", "b/0", "c/0");
    assertThat(rig.complete(engine, ",'prompt':[[1,2],[3]]").texts()).hasSize(2);
    assertThat(rig.complete(engine, ",'prompt':[1,2,3]").texts()).hasSize(1);
  }

  @Test
  void noFieldOfAHandOffThatAClientSentReachesAWorker() {
    Reply reply =
        rig.complete(
            engine,
            """
            ,'kv_transfer_params':{'remote_host':'theirs'}, 'kv_transfer_\\u0070arams' : {'remote_host':'theirs'},
            'KV_Transfer_Params':'theirs','bootstrap_host':'theirs','bootstrap_host':['theirs'],'\\u0062ootstrap_room':1,
            'bootstrap_port':1,'ec_transfer_params':{'a':'theirs'},'routed_dp_rank':1,'user':'kv_transfer_params',
            'vllm_xargs':{'kv_transfer_params':'theirs'},'vllm_xargs':{'kv_transfer_params':'theirs','mine':1}\
            """);

    assertThat(reply.text()).isEqualTo("Hi/0");
    assertThat(engine.workers.stream().flatMap(worker -> worker.received.stream()))
        .isNotEmpty()
        .allSatisfy(request ->
            assertThat(request.text)
                .doesNotContain("theirs")
                .contains("\"user\":\"kv_transfer_params\"", "\"vllm_xargs\":{\"mine\":1}"));
  }

  @Test
  void aRefusalIsPassedOnInOpenAisShapeAndNotRetried() {
    String error = "{'message':'too long','type':'BadRequestError','param':'prompt','code':400}";
    engine.nextDecode(request -> request.answer(400, "{'error':" + error + "}"));
    engine.nextDecode(request -> request.answer(400, error));
    engine.nextDecode(request -> {
      request.event("{'error': " + error + "}");
      request.awaitLeaving();
    });

    for (int sent = 1; sent <= 3; sent++) {
      assertThat(rig.complete(engine, STREAM).error(400, "prompt")).isEqualTo("too long");
      assertThat(engine.received(Role.DECODE)).hasSize(sent);
    }
  }

  static Stream<Named<Engine.Script>> failuresBeforeTheFirstToken() {
    return Stream.of(
        Named.of("a disconnect", Exchange::cut),
        Named.of("a 500", request -> request.answer(500, "{'message':'broken'}")),
        Named.of(
            "an error event",
            request -> request.event("{'error':{'message':'broken','code':500}}")),
        Named.of(
            "an error event after a chat's role",
            request -> {
              request.event(
                  "{'choices':[{'index':0,'delta':{'role':'assistant','content':''},'finish_reason':null}]}");
              request.event("{'error':{'message':'broken','code':500}}");
            }),
        Named.of(
            "half an event",
            request -> {
              request.chunk(": ping\n\ndata: {");
              request.cut();
            }),
        Named.of(
            "half an answer",
            request -> {
              request.write("HTTP/1.1 200 OK\r\ncontent-length: 99\r\n\r\n{");
              request.cut();
            }));
  }

  @ParameterizedTest
  @MethodSource
  void failuresBeforeTheFirstToken(Engine.Script failure) {
    engine.nextDecode(failure);

    assertThat(rig.complete(engine, STREAM).text()).isEqualTo("Hi/0");
    assertThat(engine.of(Role.DECODE)).allSatisfy(worker -> assertThat(worker.received).hasSize(1));
  }

  @Test
  void aFullWorkerCostsNoAttempt() {
    for (int i = 0; i < 4; i++) {
      engine.nextDecode(request -> request.answer(503, "{'message':'the queue is full'}"));
    }
    assertThat(rig.complete(engine, "").text()).isEqualTo("Hi/0");
  }

  @Test
  void aRequestThatFailsEverywhereGetsA503() {
    for (int i = 0; i < 4; i++) {
      engine.nextDecode(Exchange::cut);
    }
    assertThat(rig.complete(engine, "").error(503, null))
        .contains("4 attempts failed", "decode worker");
  }

  static Stream<Named<Engine.Script>> failuresAfterItEndTheStreamWithOneErrorEvent() {
    return Stream.of(
        Named.of(
            "a disconnect within an event",
            request -> {
              request.chunk("data: {\"cho");
              request.cut();
            }),
        Named.of("an end without [DONE]", Exchange::end),
        Named.of(
            "the worker's own",
            request -> {
              request.event("{'error':{'message':'broken','code':500}}");
              request.end();
            }));
  }

  @ParameterizedTest
  @MethodSource
  void failuresAfterItEndTheStreamWithOneErrorEvent(Engine.Script failure) {
    engine.nextDecode(request -> {
      request.event(TOKEN);
      failure.run(request);
    });

    Reply reply = rig.complete(engine, STREAM);
    assertThat(reply.parts()).extracting(part -> part.has("error")).containsExactly(false, true);
    assertThat(engine.received(Role.DECODE)).hasSize(1);
    assertThat(rig.router.timeline(reply).get("status").intValue()).isEqualTo(503);
  }

  @Test
  void aClientThatLeavesAStreamStopsItsWorker() throws IOException {
    engine.nextDecode(request -> {
      request.event(TOKEN);
      request.awaitLeaving();
    });
    try (Socket client = rig.open(engine, STREAM)) {
      assertThat(client.getInputStream().read()).isEqualTo('H');
      assertThat(engine.open.get()).isPositive();
    }
    await().until(() -> engine.open.get() == 0);
  }
}
