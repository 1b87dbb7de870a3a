package dev.baton.router;

import static dev.baton.router.Scripts.breaksAfter;
import static dev.baton.router.Scripts.says;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Sinks;

@Tag("slow")
class ConnectionsTest {
  @RegisterExtension static final Rig rig = Rig.SHARED;

  private static final String LEFT =
      "baton_requests_total{endpoint=\"completions\",status=\"499\"}";

  private final int[] answer = rig.spell("abcdef");

  @ParameterizedTest
  @CsvSource({"false,0", "false,2", "true,0", "true,2"})
  void aClientThatLeavesClosesTheNodesStream(boolean stream, int tokens) throws IOException {
    rig.script(breaksAfter(tokens, answer, Flux.never()));
    double left = rig.metric(LEFT);
    double generated = rig.metric("baton_generated_tokens_total");
    try (Socket _ = rig.open(",'stream':" + stream)) {
      await().until(() -> rig.openStreams() == 1);
      await().until(() -> rig.metric("baton_generated_tokens_total") == generated + tokens);
    }
    await().until(() -> rig.openStreams() == 0 && rig.metric(LEFT) == left + 1);
    assertThat(rig.takeOrders()).hasSizeLessThanOrEqualTo(1);
  }

  @Test
  void aTokenReachesTheClientBeforeTheNextIsMade() throws IOException {
    rig.script(breaksAfter(1, answer, Flux.never()));
    try (Socket socket = rig.open(",'stream':true")) {
      BufferedReader lines =
          new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
      assertThat(lines.lines().filter(line -> line.startsWith("data: ")).findFirst().orElseThrow())
          .contains("\"text\":\"a\"");
    }
  }

  @Test
  void aProxyIsToldNotToBufferAStream() {
    rig.script(says(answer));
    assertThat(rig.complete(",'stream':true").header("x-accel-buffering")).isEqualTo("no");
  }

  @Test
  void aStopStringClosesTheNodesStream() {
    rig.script(breaksAfter(3, answer, Flux.never()));
    assertThat(rig.complete(",'stop':'bc'").text()).isEqualTo("a");
    await().until(() -> rig.openStreams() == 0);
  }

  @Test
  void aClientThatStopsReadingIsCutOff() throws IOException {
    rig.script(says(answer[0]));
    double left = rig.metric(LEFT);
    try (Socket _ = rig.open(",'stream':true,'max_tokens':90000,'logprobs':5")) {
      await().until(() -> rig.metric(LEFT) == left + 1 && rig.openStreams() == 0);
    }
    assertThat(rig.get("/admin/requests?limit=1").json().at("/requests/0/error").stringValue())
        .isEqualTo("client_too_slow");
    assertThat(rig.complete(",'max_tokens':2").text()).isEqualTo("aa");
  }

  @Test
  void finishedStreamsLeaveTheirConnectionsForReuse() {
    rig.script(says(answer));
    for (int i = 0; i < 20; i++) {
      assertThat(rig.complete(",'stream':true").text()).isEqualTo("abcdef");
    }
    assertThat(rig.takeOrders()).hasSize(20);
    assertThat(rig.decodes)
        .allSatisfy(node -> assertThat(node.orderConnections).hasSizeLessThan(5));
  }

  @Test
  void anAnswerEndsEvenIfItsNodeNeverClosesTheStream() {
    rig.script(order -> says(answer).apply(order).concatWith(Flux.never()));
    assertThat(rig.complete("").text()).isEqualTo("abcdef");
    assertThat(rig.takeOrders()).hasSize(1);
  }

  @Test
  void hundredsOfStreamsAreOpenAtOnceAndSpreadEvenly() {
    Sinks.Empty<Void> gate = Sinks.empty();
    rig.script(order -> gate.asMono().thenMany(says(answer).apply(order)));
    List<CompletableFuture<Reply>> replies =
        Stream.generate(() -> rig.completeAsync(",'stream':true")).limit(200).toList();
    try {
      await().untilAsserted(() -> assertThat(rig.openStreams()).isEqualTo(200));
      // Predicted time decides, and what each node was measured at depends on the machine's load.
      assertThat(rig.decodes)
          .allSatisfy(node -> assertThat(node.openStreams).hasValueBetween(70, 130));
    } finally {
      gate.tryEmitEmpty().orThrow();
    }
    assertThat(replies).allSatisfy(reply -> assertThat(reply.join().text()).isEqualTo("abcdef"));
  }
}
