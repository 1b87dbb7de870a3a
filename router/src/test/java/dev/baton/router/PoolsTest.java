package dev.baton.router;

import static dev.baton.router.Scripts.says;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.baton.protocol.Role;
import dev.baton.router.standin.StandIn;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the pools of one router share, and how a request finds its own. */
class PoolsTest {
  @RegisterExtension static final PoolRig rig = PoolRig.SHARED;

  private final Rig router = rig.router;

  @Test
  void everyModelIsListedAndAnyOtherIsA404() {
    // A late poll can bring another test's list, until the next.
    await()
        .untilAsserted(() ->
            assertThat(router.get("/v1/models").json().findValuesAsString("id"))
                .containsExactly("test/tiny", "plain", "big/sglang", "big/vllm"));
    assertThat(router.get("/v1/models/big/vllm").json().get("max_model_len").intValue())
        .isEqualTo(4096);

    assertThat(router.complete(",'model':'other'").error(404, "model"))
        .contains("'other'", "'test/tiny'", "'big/vllm'");
    router.get("/v1/models/other").error(404, "model");
    router.complete(",'model':5").error(400, "model");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ",'model':null", ",'model':'test\\/tiny'"})
  void batonsOwnPoolServesBesideThemAndIsTheDefault(String model) {
    router.script(says(router.spell("ok")));

    assertThat(router.complete(model).text()).isEqualTo("ok");
  }

  @Test
  void aModelsOwnPoolTokenizes() {
    assertThat(router.post("/tokenize", "{'model':'big/vllm','prompt':'Hi'}").http().body())
        .contains("[7]");
    assertThat(router.post("/tokenize", "{'prompt':'Hi'}").json().has("token_strs")).isTrue();
  }

  @Test
  void anAdapterIsServedByThePoolThatListsIt() {
    for (StandIn worker : rig.plain.workers) {
      worker.reboot("{'data':[{'id':'plain'},{'id':'my-lora'}]}");
      await().until(() -> rig.node(worker).get("id").stringValue().equals(worker.id()));
    }

    assertThat(router.post("/v1/completions", "{'model':'my-lora','prompt':'Hi'}").text())
        .isEqualTo("Hi/0");
  }

  @Test
  void aWorkerWithAnotherModelIsNotUsed() {
    StandIn stranger = rig.plain.workers.getFirst();
    stranger.reboot("{'data':[{'id':'other'}]}");

    await().until(() -> rig.node(stranger).get("state").stringValue().equals("down"));
    assertThat(rig.node(stranger).get("problem").stringValue())
        .isEqualTo("it serves 'other', and its pool serves 'plain'");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "[]",
        "{'model':'plain'",
        "{'model':'plain',}",
        "{'model':'plain'} {}",
        "{model:1}",
        "{'a':'\\'}"
      })
  void aBodyThatIsNoObjectReachesNoWorker(String body) {
    assertThat(router.post("/v1/completions", body).error(400, null)).contains("JSON");
  }

  @Test
  void aBodyIsBoundedWhetherOrNotItsLengthIsAnnounced() throws IOException {
    assertThat(
            router.statusOf(
                "POST /v1/completions",
                "Host: a",
                "Authorization: Bearer " + Rig.KEY,
                "Content-Length: 1048577"))
        .isEqualTo(413);
    assertThat(chunked(900_000).text()).isEqualTo("xxxxxxxx/0");
    chunked(1 << 20).error(413, null);
  }

  private Reply chunked(int promptBytes) {
    byte[] body =
        "{\"model\":\"big/vllm\",\"prompt\":\"%s\"}"
            .formatted("x".repeat(promptBytes))
            .getBytes(UTF_8);
    return router
        .send(
            router
                .request("/v1/completions")
                .POST(
                    HttpRequest.BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(body))))
        .join();
  }

  @Test
  void theApiKeyGuardsEveryPool() {
    router
        .send(
            router
                .keyless("/v1/completions")
                .POST(HttpRequest.BodyPublishers.ofString("{\"model\":\"plain\"}")))
        .join()
        .error(401, null);
    assertThat(rig.plain.received(Role.DECODE)).isEmpty();
  }

  @Test
  void aConversationReturnsToItsWorkersAndOthersSpread() {
    Set<String> used = new HashSet<>();
    for (String topic : List.of("a", "b")) {
      String start = ",'prompt':'" + topic.repeat(8000);
      String worker = rig.complete(rig.vllm, start + "'").header("x-baton-prefill");
      used.add(worker);
      for (int turn = 1; turn <= 3; turn++) {
        assertThat(
                rig.complete(rig.vllm, start + " more".repeat(200 * turn) + "'")
                    .header("x-baton-prefill"))
            .isEqualTo(worker);
      }
    }
    assertThat(used).hasSize(2);
  }

  @Test
  void aWorkerThatReportsLoadIsAvoided() {
    StandIn busy = rig.plain.workers.getFirst();
    busy.metrics =
        "vllm:num_requests_running{engine=\"0\"} 5.0\nvllm:kv_cache_usage_perc{engine=\"0\"} 0.5\n";
    await().until(() -> rig.node(busy).get("running").intValue() == 5);

    for (int i = 0; i < 4; i++) {
      rig.complete(rig.plain, "").text();
    }
    assertThat(busy.received).isEmpty();
  }

  @Test
  void requestsQueueInTheRouterWhileTheWorkersAreFull() {
    CountDownLatch go = new CountDownLatch(1);
    List<CompletableFuture<Reply>> replies = new ArrayList<>();
    for (int i = 0; i < 17; i++) {
      rig.plain.next(
          Role.DECODE,
          request -> {
            go.await();
            rig.plain.usual(Role.DECODE, request);
          });
      replies.add(rig.completeAsync(rig.plain, ""));
    }

    await().until(() -> rig.plain.open.get() == 16 && router.metric("baton_requests_queued") == 1);
    go.countDown();
    assertThat(replies).allSatisfy(reply -> assertThat(reply.join().text()).isEqualTo("Hi/0"));
  }

  @Test
  void theNextFreePlaceGoesToAChatAndNotToARequestOfManyChoices() {
    for (StandIn full : rig.vllm.of(Role.DECODE)) {
      full.metrics = "vllm:num_requests_running 5000\n"; // it then gets one request at a time
      await().until(() -> rig.node(full).get("running").intValue() == 5000);
    }
    Semaphore places = new Semaphore(0);
    for (int i = 0; i < 7; i++) {
      rig.vllm.next(
          Role.DECODE,
          request -> {
            places.acquire();
            rig.vllm.usual(Role.DECODE, request);
          });
    }
    CompletableFuture<Reply> large = rig.completeAsync(rig.vllm, ",'n':6");
    CompletableFuture<Reply> chat;
    try {
      await().until(() -> rig.vllm.scriptsLeft(Role.DECODE) == 5);
      chat = rig.completeAsync(rig.vllm, ",'prompt':'Chat'");
      await().until(() -> router.metric("baton_requests_queued") == 5);

      places.release();
      await().until(() -> rig.vllm.scriptsLeft(Role.DECODE) == 4);
      assertThat(rig.vllm.received(Role.DECODE)).anyMatch(sent -> sent.text.contains("Chat"));
    } finally {
      places.release(7);
    }
    assertThat(chat.join().text()).isEqualTo("Chat/0");
    assertThat(large.join().status()).isEqualTo(200);
  }

  @Test
  void aWorkersTransfersAreCreditedToTheLinksThatWereUsed() {
    Reply reply = rig.complete(rig.vllm, "");
    StandIn decode =
        rig.vllm.of(Role.DECODE).stream()
            .filter(worker -> !worker.received.isEmpty())
            .findAny()
            .orElseThrow();
    decode.metrics =
        """
        vllm:nixl_xfer_time_seconds_count{engine="0"} 1.0
        vllm:nixl_xfer_time_seconds_sum{engine="0"} 0.5
        vllm:nixl_bytes_transferred_sum{engine="0"} 1e+09
        """;

    await()
        .until(() ->
            rig.poll()
                .get("links")
                .valueStream()
                .anyMatch(link -> link.get("gbPerSecond").doubleValue() == 2));
    assertThat(rig.poll().get("links"))
        .filteredOn(link -> link.get("bytes").longValue() > 0)
        .singleElement()
        .satisfies(link -> {
          assertThat(link.get("from").stringValue()).isEqualTo(reply.header("x-baton-prefill"));
          assertThat(link.get("to").stringValue()).isEqualTo(reply.header("x-baton-decode"));
          assertThat(link.get("bytes").longValue()).isEqualTo(1_000_000_000);
        });
    String labels = "{from=\"%s\",pool=\"v\"".formatted(reply.header("x-baton-prefill"));
    assertThat(router.metric("baton_link_handoff_tail_seconds_sum" + labels)).isEqualTo(0.5);
    assertThat(router.metric("baton_link_handoff_tail_seconds_count" + labels)).isEqualTo(1);
  }

  @Test
  void aWorkerCanBeCordonedButNotDrainedOrGivenARole() {
    StandIn worker = rig.plain.workers.getFirst();
    String node = "/admin/nodes/" + worker.id();

    assertThat(router.post(node + "/drain", "").error(409, null)).contains("Cordon");
    assertThat(router.post(node + "/role", "{'role':'prefill'}").error(409, null))
        .contains("Only Baton's nodes");
    assertThat(router.post(node + "/cordon", "").json().get("state").stringValue())
        .isEqualTo("cordoned");
    rig.complete(rig.plain, "").text();
    rig.complete(rig.plain, "").text();
    assertThat(worker.received).isEmpty();
    assertThat(router.post(node + "/uncordon", "").json().get("state").stringValue())
        .isEqualTo("ready");
  }

  @Test
  void aClientThatDoesNotReadHoldsUpItsWorkerAndLosesNothing()
      throws IOException, InterruptedException {
    int events = 1000;
    AtomicInteger written = new AtomicInteger();
    rig.plain.next(
        Role.DECODE,
        request -> {
          for (; written.get() < events; written.incrementAndGet()) {
            request.event("'" + "~".repeat(64_000) + "'");
          }
          request.event("[DONE]");
          request.end();
        });

    HttpRequest request =
        router.postOf("/v1/completions", "{'model':'plain','stream':true}").build();
    try (HttpClient client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
        InputStream stream =
            client.send(request, HttpResponse.BodyHandlers.ofInputStream()).body()) {
      await().during(Duration.ofMillis(300)).until(() -> written.get() < events);
      assertThat(stream.transferTo(OutputStream.nullOutputStream()))
          .isEqualTo(events * 64_010L + "data: [DONE]\n\n".length());
    }
  }
}
