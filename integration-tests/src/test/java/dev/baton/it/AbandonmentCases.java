package dev.baton.it;

import static dev.baton.it.Completion.prompt;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.baton.protocol.AttemptId;
import dev.baton.protocol.Generation;
import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.NodeStatus;
import dev.baton.protocol.Sampling;
import dev.baton.protocol.Wire;
import dev.baton.protocol.lease.Commit;
import dev.baton.protocol.lease.LeaseId;
import dev.baton.protocol.lease.LeaseRoutes;
import dev.baton.protocol.lease.LendEvent;
import dev.baton.protocol.lease.LendOrder;
import java.net.URI;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.net.http.WebSocket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Clients and routers that go away. A held stream never ends by itself, so only that frees it. */
abstract class AbandonmentCases {
  /** Less than a lease's term, the shortest deadline, so no deadline can have done the work. */
  private static final Duration PROMPTLY = Duration.ofSeconds(8);

  private static final AtomicInteger SEEDS = new AtomicInteger(400);

  private final TappedCluster rig;

  AbandonmentCases(TappedCluster rig) {
    this.rig = rig;
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aClientThatLeavesTheQueueIsNeverServed(boolean stream) {
    double attempts = rig.router.metric("baton_attempts_total");
    CompletableFuture<HttpResponse<String>> first;
    try (Tap.Hold hold = rig.tap(rig.prefill).holdAfter(0, "token")) {
      first = send(request(600, 2), false);
      hold.awaitStreams(1);
      CompletableFuture<?> second = send(request(600, 2), stream);
      await()
          .atMost(Cluster.PATIENCE)
          .until(() -> rig.router.metric("baton_requests_queued ") == 1);

      second.cancel(true);

      await().atMost(PROMPTLY).until(() -> rig.router.metric("baton_requests_queued ") == 0);
    }
    assertThat(first.join().statusCode()).isEqualTo(200);
    assertThat(rig.router.metric("baton_attempts_total")).isEqualTo(attempts + 1);
  }

  /**
   * With no block lent the decode node waits for the prefill, and with one it is in mid-transfer.
   */
  @ParameterizedTest
  @CsvSource({"0, false", "0, true", "1, false", "1, true"})
  void aClientThatLeavesDuringPrefillOrTransferFreesBothNodes(int runsLent, boolean stream) {
    try (Tap.Hold hold = rig.tap(rig.prefill).holdAfter(runsLent, "lent")) {
      CompletableFuture<?> client = send(request(600, 100), stream);
      hold.awaitStreams(1);
      awaitBlocksHeldOnBoth();

      client.cancel(true);

      rig.awaitClean(PROMPTLY);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aClientThatLeavesDuringDecodingStopsEveryChoice(boolean stream) {
    int choices = 24;
    int length = 1000;
    Map<String, Object> request = request(8, length);
    request.put("n", choices);
    long generated = rig.decode.status().tokensGenerated();
    try (Tap.Hold hold = rig.tap(rig.decode).holdAfter(2, "token")) {
      CompletableFuture<?> client = send(request, stream);
      hold.awaitStreams(2); // the others begin after the first one's second token

      client.cancel(true);

      await().atMost(PROMPTLY).until(() -> rig.router.metric("baton_requests_in_flight") == 0);
      rig.awaitClean(PROMPTLY);
    }
    assertThat(rig.router.metric("baton_requests_queued ")).isZero();
    assertThat(rig.decode.status().tokensGenerated() - generated).isLessThan(choices * length / 2);
  }

  @Test
  void aRouterThatIsKilledAfterThePrefillLeavesNothingBehind() {
    long generated = rig.prefill.status().tokensGenerated();
    try (Tap.Hold hold = rig.tap(rig.prefill).holdAfter(0, "token")) {
      var _ = send(request(600, 100), true);
      hold.awaitStreams(1);
      await()
          .atMost(Cluster.PATIENCE)
          .until(() -> rig.prefill.status().tokensGenerated() > generated);
      awaitBlocksHeldOnBoth();

      rig.router.supervisor.destroyForcibly().onExit().join();

      rig.awaitClean(PROMPTLY);
    }
    assertThat(rig.nodes).allMatch(NodeProcess::isAlive);
  }

  @Test
  void aCommitThatComesTwiceOrAfterAnAbortIsRefusedAndHarmsNobody() throws Exception {
    LeaseId committed;
    try (Stream<String> events = lend()) {
      committed = leaseOnceComputed(events);
      assertThat(commit(committed).held()).isTrue();
      assertThat(commit(committed).held()).isFalse();
    }
    LeaseId aborted;
    try (Stream<String> events = lend()) {
      aborted = leaseOnceComputed(events);
    }
    rig.awaitClean(PROMPTLY);

    Map<String, Object> request = request(600, 8);
    CompletableFuture<Completion> next;
    try (Tap.Hold hold = rig.tap(rig.prefill).holdAfter(0, "token")) {
      next = rig.router.complete(request);
      hold.awaitStreams(1);
      assertThat(commit(aborted).held()).isFalse();
      assertThat(commit(committed).held()).isFalse();
      assertThat(rig.prefill.status().leases()).as("the one that now has their blocks").isOne();
    }
    assertThat(next.join().content()).isEqualTo(Reference.of(request).content());
  }

  private Stream<String> lend() throws Exception {
    NodeStatus lender = rig.prefill.status();
    Generation generation =
        new Generation(
            new AttemptId("test", 0),
            prompt(SEEDS.incrementAndGet(), 600),
            8,
            new int[0],
            Sampling.GREEDY,
            null);
    LendOrder order = new LendOrder(lender.id(), lender.fingerprint(), generation);
    return Cluster.HTTP
        .send(
            Cluster.json(rig.prefill.url.resolve(LeaseRoutes.LEND), order), BodyHandlers.ofLines())
        .body();
  }

  private static LeaseId leaseOnceComputed(Stream<String> lines) {
    List<LendEvent> events =
        lines
            .map(line -> Wire.JSON.readValue(line, LendEvent.class))
            .takeWhile(event -> !(event instanceof LendEvent.Relay(GenerationEvent.Token _)))
            .toList();
    return ((LendEvent.Granted) events.getFirst()).lease();
  }

  private Commit commit(LeaseId lease) {
    CompletableFuture<Commit> answer = new CompletableFuture<>();
    WebSocket.Listener listener =
        new WebSocket.Listener() {
          @Override
          public CompletionStage<?> onBinary(WebSocket socket, ByteBuffer data, boolean last) {
            answer.complete(Wire.JSON.readValue(UTF_8.decode(data).toString(), Commit.class));
            socket.abort();
            return answer;
          }
        };
    Cluster.HTTP
        .newWebSocketBuilder()
        .buildAsync(
            URI.create("wss://" + rig.prefill.url.getAuthority() + LeaseRoutes.COMMIT), listener)
        .thenCompose(
            socket -> socket.sendBinary(ByteBuffer.wrap(Wire.JSON.writeValueAsBytes(lease)), true))
        .join();
    return answer.join();
  }

  private void awaitBlocksHeldOnBoth() {
    await()
        .pollDelay(Duration.ZERO)
        .atMost(Cluster.PATIENCE)
        .until(() ->
            rig.prefill.status().blocks().held() > 0 && rig.decode.status().blocks().held() > 0);
  }

  private static Map<String, Object> request(int promptTokens, int maxTokens) {
    return Completion.request(prompt(SEEDS.incrementAndGet(), promptTokens), maxTokens);
  }

  /** Cancelling the result closes the connection. */
  private CompletableFuture<HttpResponse<String>> send(
      Map<String, Object> request, boolean stream) {
    request.put("stream", stream);
    return rig.router.post("/v1/completions", request);
  }
}
