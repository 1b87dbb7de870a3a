package dev.baton.router;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.baton.protocol.Role;
import dev.baton.router.standin.Engine;
import dev.baton.router.standin.Exchange;
import dev.baton.router.standin.Vllm;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class VllmTest {
  @RegisterExtension static final PoolRig rig = PoolRig.SHARED;

  private final Vllm vllm = rig.vllm;

  @Test
  void embeddingsThatWouldShareOneHandOffAreRefused() {
    rig.complete(rig.vllm, ",'prompt':null,'prompt_embeds':['a','b']").error(400, "prompt_embeds");
    rig.complete(rig.vllm, ",'prompt_embeds':'a'").error(400, "prompt_embeds");
    assertThat(rig.complete(rig.vllm, ",'prompt':'','prompt_embeds':['a']").status())
        .isEqualTo(200);
  }

  @Test
  void onlyThePrefillRequestIsLimitedToOneToken() {
    String limits =
        ",'max_tokens':50,'max_completion_tokens':'40','min_tokens':30,'stream':true,'stream_options':{}";

    assertThat(rig.complete(vllm, limits).text()).isEqualTo("Hi/0");
    assertThat(vllm.received(Role.DECODE).getFirst().text)
        .contains(limits.replace('\'', '"'), "\"remote_blocks_expiry_time\":1.50");
  }

  @ParameterizedTest
  @CsvSource({"true,true", "true,false", "false,true", "false,false"})
  void cachedTokensAreThePrefillWorkers(boolean passedByTheWorkers, boolean stream) {
    vllm.passesCachedTokens = passedByTheWorkers;

    Reply reply =
        rig.complete(vllm, stream ? ",'stream':true,'stream_options':{'include_usage':true}" : "");
    assertThat(reply.parts().getLast().at("/usage/prompt_tokens_details/cached_tokens").intValue())
        .isEqualTo(Vllm.CACHED_TOKENS);
  }

  static Stream<Engine.Script> aFailedPrefillIsRetriedOnAnother() {
    return Stream.of(
        Exchange::cut,
        request -> request.answer(500, "{}"),
        request -> request.answer(200, "<html>"));
  }

  @ParameterizedTest
  @MethodSource
  void aFailedPrefillIsRetriedOnAnother(Engine.Script failure) {
    vllm.next(Role.PREFILL, failure);

    assertThat(rig.complete(vllm, "").text()).isEqualTo("Hi/0");
    assertThat(vllm.of(Role.PREFILL)).allSatisfy(worker -> assertThat(worker.received).hasSize(1));
    assertThat(vllm.received(Role.DECODE)).hasSize(1);
  }

  @Test
  void whatThePrefillWorkerRefusesGoesNoFurther() {
    vllm.next(
        Role.PREFILL,
        request ->
            request.answer(
                400, "{'error':{'message':'m','type':'t','param':'max_tokens','code':400}}"));

    rig.complete(vllm, ",'max_tokens':-5").error(400, "max_tokens");
    assertThat(vllm.received(Role.PREFILL).getFirst().body().get("max_tokens").intValue())
        .isEqualTo(-5);
    assertThat(vllm.received(Role.DECODE)).isEmpty();
  }

  @Test
  void aClientThatLeavesDuringThePrefillStopsIt() throws IOException {
    vllm.next(
        Role.PREFILL,
        request -> {
          request.awaitLeaving();
          request.cut();
        });

    leaveDuring(Role.PREFILL);
    await().until(() -> vllm.open.get() == 0);
    assertThat(vllm.received(Role.DECODE)).isEmpty();
  }

  @Test
  void blocksThatAreLentAsTheClientLeavesAreLetGoByADecodeRequest() throws IOException {
    vllm.next(
        Role.PREFILL,
        request -> {
          request.awaitLeaving();
          vllm.usual(Role.PREFILL, request);
        });
    vllm.next(
        Role.DECODE,
        request -> {
          request.event("{}");
          request.awaitLeaving();
        });

    leaveDuring(Role.PREFILL);
    await().until(() -> vllm.received(Role.DECODE).size() == 1 && vllm.open.get() == 0);
    assertThat(vllm.held).isEmpty();
  }

  @Test
  void aDecodeRequestIsCancelledOnlyOnceItsEngineMustHaveIt() throws IOException {
    vllm.next(Role.DECODE, Exchange::awaitLeaving);
    long start = System.nanoTime();

    leaveDuring(Role.DECODE);
    await().until(() -> vllm.open.get() == 0);
    assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofSeconds(2));
  }

  @Test
  void oneChoicesRefusalEndsTheRequestAndLeavesNoBlocksOfTheOthers() {
    vllm.next(
        Role.DECODE,
        request -> {
          await().until(() -> vllm.received(Role.PREFILL).size() == 4);
          request.answer(400, "{'message':'m','type':'t','param':null,'code':400}");
        });

    assertThat(rig.complete(vllm, ",'n':4").error(400, null)).isEqualTo("m");
    await().until(() -> vllm.received(Role.DECODE).size() == 4);
  }

  @Test
  void moreChoicesThanRunAtOnceAllArrive() {
    assertThat(rig.complete(vllm, ",'n':65,'prompt':['a','b'],'stream':true").texts())
        .hasSize(130)
        .endsWith("b/0");
    assertThat(rig.complete(vllm, ",'n':129").error(400, "n")).contains("128");
  }

  @Test
  void aSeedThatMeansNoneStaysSoForEveryChoice() {
    assertThat(rig.complete(vllm, ",'n':2,'seed':-1").texts()).containsExactly("Hi/-1", "Hi/-1");
  }

  @Test
  void collectedChoicesArriveAsTheyWereWritten() {
    String choice = "'text':'é', 'logprobs':{'token_logprobs':[-1.50e-7,-Infinity]}";
    Engine.Script answer =
        request -> request.answer(200, "{'id':'a','choices':[{'index':0," + choice + "}]}");
    vllm.next(Role.DECODE, answer, answer);

    assertThat(rig.complete(vllm, ",'n':2").http().body().replace('"', '\''))
        .isEqualTo("{'id':'a','choices':[{%1$s,'index':0},{%1$s,'index':1}]}".formatted(choice));
  }

  @ParameterizedTest
  @ValueSource(strings = {"<html>", "{'choices':[]}"})
  void anAnswerWithoutItsChoiceIsTheWorkersFault(String answer) {
    vllm.next(
        Role.DECODE,
        request -> {
          await().until(() -> vllm.received(Role.DECODE).size() == 2);
          request.answer(200, answer);
        });

    assertThat(rig.complete(vllm, ",'n':2").error(503, null)).contains("decode worker");
  }

  private void leaveDuring(Role role) throws IOException {
    try (Socket _ = rig.open(vllm, ",'stream':true")) {
      await().until(() -> !vllm.received(role).isEmpty());
    }
  }
}
