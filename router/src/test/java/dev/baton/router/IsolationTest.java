package dev.baton.router;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.baton.protocol.Role;
import dev.baton.router.standin.Engine;
import dev.baton.router.standin.Exchange;
import java.io.IOException;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Nothing that one client sends to a pool of workers touches another's request. */
class IsolationTest {
  @RegisterExtension static final PoolRig rig = PoolRig.SHARED;

  @ParameterizedTest
  @ValueSource(strings = {"'rid':'1'", "'r\\u0069d':'1'", "'rid':null,'rid':'1'"})
  void aClientThatLeavesSglangAbortsOnlyItsOwnRequest(String rid) throws IOException {
    CountDownLatch left = new CountDownLatch(1);
    rig.sglang.next(
        Role.DECODE,
        request -> {
          left.await();
          rig.sglang.usual(Role.DECODE, request);
        },
        request -> {
          rig.sglang.abortOnLeaving(request);
          left.countDown();
        });
    CompletableFuture<Reply> other = rig.completeAsync(rig.sglang, "");
    await().until(() -> rig.sglang.scriptsLeft(Role.DECODE) == 1);

    try (Socket _ = rig.open(rig.sglang, "," + rid)) {
      await().until(() -> rig.sglang.scriptsLeft(Role.DECODE) == 0);
    }
    assertThat(other.join().text()).isEqualTo("Hi/0");
  }

  @ParameterizedTest
  @ValueSource(strings = {"big/vllm", "big/sglang", "plain"})
  void fieldsThatNameARequestASessionOrAPeerReachNoWorker(String model) {
    Engine engine = rig.engine(model);
    String fields =
        ",'rid':['theirs'],'request_id':'theirs','session_params':{'id':'theirs'},"
            + "'custom_params':{'supernode_peer':'theirs','thinking_budget':9}";

    assertThat(rig.complete(engine, fields).text()).isEqualTo("Hi/0");
    assertThat(engine.received(Role.DECODE).getFirst().text)
        .doesNotContain("theirs")
        .contains("\"custom_params\":{\"thinking_budget\":9}");
  }

  @Test
  void clientsThatChooseOneRequestIdDoNotShareItOnAWorker() {
    String id = "a___decode_addr_b";
    for (String n : List.of("1", "1", "2", "2")) {
      String body = "{'model':'big/vllm','prompt':'Hi','n':%s}".formatted(n);
      Reply reply =
          rig.router
              .send(rig.router.postOf("/v1/completions", body).header("x-request-id", id))
              .join();
      assertThat(reply.header("x-request-id")).isEqualTo(id);
    }

    assertThat(rig.vllm.received(Role.DECODE))
        .map(request -> request.headers.get("x-request-id"))
        .hasSize(6)
        .doesNotHaveDuplicates()
        .allMatch(sent -> sent.startsWith("a---decode_addr_b-"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "'uuid':'theirs','type':'image_url','image_url':{'url':'uuid'}",
        "'type':'image_url' , '\\u0075uid':'theirs','image_url':{'url':'uuid'}",
        "'uuid':'theirs','uuid':'','type':'image_url','image_url':{'url':'uuid'},'uuid':1,'uuid':2"
      })
  void anImageReachesVllmWithoutTheClientsCacheKey(String part) {
    String body =
        "{'model':'big/vllm','messages':[{'content':'Hi'},{'content':['a',{" + part + "}]}]}";
    assertThat(rig.router.post("/v1/chat/completions", body).status()).isEqualTo(200);

    Exchange request = rig.vllm.received(Role.DECODE).getFirst();
    assertThat(request.body().at("/messages/1/content/1"))
        .hasToString("{\"type\":\"image_url\",\"image_url\":{\"url\":\"uuid\"}}");
  }
}
