package dev.baton.router;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.baton.protocol.Role;
import dev.baton.router.standin.Engine;
import dev.baton.router.standin.Exchange;
import dev.baton.router.standin.Sglang;
import java.io.IOException;
import java.net.Socket;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SglangTest {
  @RegisterExtension static final PoolRig rig = PoolRig.SHARED;

  private final Sglang sglang = rig.sglang;

  @Test
  void theStreamDoesNotWaitForThePrefillWorkersAnswer() {
    CountDownLatch answered = new CountDownLatch(1);
    sglang.next(
        Role.PREFILL,
        request -> {
          answered.await();
          sglang.usual(Role.PREFILL, request);
        });

    assertThat(rig.complete(sglang, ",'stream':true").text()).isEqualTo("Hi/0");
    answered.countDown();
  }

  @Test
  void aBatchIsOneRequestWithARoomForEachPrompt() {
    assertThat(rig.complete(sglang, ",'prompt':['a','b']").texts()).containsExactly("a/0", "b/0");
    assertThat(sglang.received(Role.DECODE))
        .singleElement()
        .satisfies(request -> assertThat(request.body().get("bootstrap_room")).hasSize(2));
  }

  static Stream<Engine.Script> aFailedPrefillStopsItsDecodeAndIsRetriedInANewRoom() {
    return Stream.of(
        Exchange::cut,
        request -> request.answer(500, "{}"),
        request -> request.event("{'error':{'message':'m','code':500}}"));
  }

  @ParameterizedTest
  @MethodSource
  void aFailedPrefillStopsItsDecodeAndIsRetriedInANewRoom(Engine.Script failure) {
    failWhileTheDecodeWorkerWaits(failure);

    assertThat(rig.complete(sglang, ",'stream':true").text()).isEqualTo("Hi/0");
    assertThat(
            sglang.received(Role.DECODE).stream()
                .map(request -> request.body().get("bootstrap_room"))
                .distinct())
        .hasSize(2);
  }

  @Test
  void thePrefillWorkersRefusalIsTheClients() {
    failWhileTheDecodeWorkerWaits(request ->
        request.answer(400, "{'message':'too long','type':'t','param':null,'code':400}"));

    assertThat(rig.complete(sglang, "").error(400, null)).isEqualTo("too long");
  }

  @Test
  void aClientThatLeavesBeforeTheFirstTokenStopsBothWorkers() throws IOException {
    sglang.next(Role.PREFILL, Exchange::awaitLeaving);
    sglang.next(Role.DECODE, Exchange::awaitLeaving);

    try (Socket _ = rig.open(sglang, "")) {
      await().until(() -> sglang.open.get() == 2);
    }
    await().until(() -> sglang.open.get() == 0);
  }

  @Test
  void scoresThatTheDecodeWorkerWouldLackAreRefused() {
    rig.complete(sglang, ",'echo':true,'logprobs':1").error(400, "echo");
    assertThat(rig.complete(sglang, ",'echo':true").status()).isEqualTo(200);
  }

  private void failWhileTheDecodeWorkerWaits(Engine.Script failure) {
    CountDownLatch waiting = new CountDownLatch(1);
    sglang.next(
        Role.DECODE,
        request -> {
          waiting.countDown();
          request.awaitLeaving();
        });
    sglang.next(
        Role.PREFILL,
        request -> {
          waiting.await();
          failure.run(request);
        });
  }
}
