package dev.baton.node;

import static dev.baton.node.RunningNode.PATIENCE;
import static dev.baton.node.RunningNode.read;
import static dev.baton.node.RunningNode.send;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.baton.handoff.service.Exit;
import dev.baton.protocol.AttemptId;
import dev.baton.protocol.BlockHash;
import dev.baton.protocol.CacheEvent;
import dev.baton.protocol.DecodeOrder;
import dev.baton.protocol.Generation;
import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.GenerationEvent.Token;
import dev.baton.protocol.LinkStatus;
import dev.baton.protocol.NodeState;
import dev.baton.protocol.NodeStatus;
import dev.baton.protocol.Role;
import dev.baton.protocol.Sampling;
import dev.baton.protocol.Wire;
import dev.baton.protocol.lease.LeaseRoutes;
import dev.baton.protocol.metrics.Samples;
import dev.baton.protocol.role.RoleAnswer;
import dev.baton.protocol.role.RoleOrder;
import dev.baton.protocol.role.RoleStatus;
import dev.baton.protocol.trust.Encryption;
import dev.baton.protocol.trust.Mismatch;
import dev.baton.protocol.trust.Trust;
import java.lang.reflect.Field;
import java.net.http.HttpRequest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A decode node over HTTP, as routers, orchestrators and its peers see it. */
@Tag("slow")
class RoutesTest {
  private static final String TOKEN = RunningNode.TOKEN;

  private static final Trust WITHOUT_ENCRYPTION = Trust.of(TOKEN, Encryption.OFF);
  @AutoClose private static final RunningNode NODE = new RunningNode(TOKEN);

  static List<String> routes() throws IllegalAccessException {
    List<String> routes = new ArrayList<>();
    for (Class<?> owner : List.of(Wire.class, LeaseRoutes.class)) {
      for (Field field : owner.getFields()) {
        if (field.get(null) instanceof String route && route.startsWith("/node/")) {
          routes.add(route);
        }
      }
    }
    return routes;
  }

  @ParameterizedTest
  @MethodSource("routes")
  void noRouteAnswersInPlainHttpWhateverTheHeader(String route) {
    for (String method : List.of("GET", "POST")) {
      HttpRequest.Builder request =
          NODE.anonymous(route).method(method, HttpRequest.BodyPublishers.noBody());

      assertThat(send(request).statusCode()).isEqualTo(426);
      for (String header : List.of("Bearer " + TOKEN, WITHOUT_ENCRYPTION.header().orElseThrow())) {
        assertThat(send(request.setHeader(Trust.HEADER, header)).body()).contains("--encryption");
      }
    }
    assertThat(NODE.service.state()).isEqualTo(NodeState.READY);
  }

  @Test
  void aConnectionThatProvedNothingEndsWithItsAnswer() {
    for (String route : List.of(Wire.LIVE, Wire.READY, Wire.METRICS, Wire.STATUS)) {
      assertThat(send(NODE.anonymous(route)).headers().firstValue("connection")).contains("close");
    }
  }

  @Test
  void aCordonedNodeStaysLiveAndReady() {
    assertThat(command(NODE, Wire.CORDON)).isEqualTo(NodeState.CORDONED);
    assertThat(probes(NODE)).containsExactly(200, 200);
    assertThat(command(NODE, Wire.UNCORDON)).isEqualTo(NodeState.READY);
  }

  @Test
  void aStrangerReadsVllmsSeriesAndTheJvmsButNothingOfARequest() {
    DecodeOrder order =
        new DecodeOrder(NODE.peer.id(), generation(3, 130, 4).salted("pepper"), null);
    String before = scrape(NODE);

    tokens(order);
    tokens(order);

    String after = scrape(NODE);
    assertThat(
            List.of(
                "prompt_tokens", "prefix_cache_queries", "prefix_cache_hits", "generation_tokens"))
        .map(name -> "vllm:" + name + "_total{engine=\"0\",model_name=\"llama\"}")
        .map(series -> Samples.sum(after, series) - Samples.sum(before, series))
        .containsExactly(260.0, 260.0, 128.0, 8.0);
    assertThat(after)
        .contains(
            "vllm:cache_config_info{block_size=\"64\",engine=\"0\",model_name=\"llama\",num_gpu_blocks=\"64\"} 1",
            "digest=\"" + NODE.service.status().fingerprint().digest(),
            "jvm_memory_used_bytes{")
        .doesNotContain("pepper", TOKEN);
  }

  @Test
  void aPinnedNodeRefusesAnotherRoleAndNamesTheCure() {
    RoleOrder order =
        new RoleOrder.Change(NODE.peer.id(), 0, Role.PREFILL, RoleStatus.Source.OPERATOR, "a test");

    RoleAnswer answer =
        Wire.JSON.readValue(send(NODE.post(Wire.ROLE, order)).body(), RoleAnswer.class);

    assertThat(answer.refusal()).contains("`baton node`");
    assertThat(answer.status().role()).isEqualTo(Role.DECODE);
  }

  @Test
  void theCacheStreamNamesEachBlockOfAPrompt() {
    Generation request = generation(1, 130, 1);
    Set<BlockHash> missing = new HashSet<>(BlockHash.chain(request.tokens(), 64));
    try (Stream<CacheEvent> events = read(NODE.get(Wire.CACHE), CacheEvent.class)) {
      Iterator<CacheEvent> next = events.iterator();
      assertThat(next.next().stored()).as("the snapshot").noneMatch(missing::contains);

      send(NODE.post(Wire.GENERATE, new DecodeOrder(NODE.peer.id(), request, null)));

      for (long sequence = 1; !missing.isEmpty(); sequence++) {
        CacheEvent event = next.next();
        assertThat(event.sequence()).isEqualTo(sequence);
        event.stored().forEach(missing::remove);
      }
    }
  }

  @Test
  void aNodeWithNoTokenSetIsAStrangerToAllAndAFaultyOneFailsBothProbes() {
    try (RunningNode stranger = new RunningNode("")) {
      assertThat(send(stranger.anonymous(LeaseRoutes.CARD)).statusCode()).isEqualTo(426);
      assertThat(stranger.meet(NODE).fallbackReason()).contains(Mismatch.TOKEN.message());

      stranger.service.stop("a test's fault");

      assertThat(probes(stranger)).containsExactly(503, 503);
    }
  }

  @Test
  void aNodeThatIsToldToStopHandsItsStreamToAPeerAndExits() {
    RunningNode leaving = new RunningNode(TOKEN);
    assertThat(NODE.meet(leaving).state()).isEqualTo(LinkStatus.State.OPEN);
    Generation request = generation(2, 100, 1900);
    long computed = NODE.service.status().promptTokensComputed();
    List<Token> answer = new ArrayList<>();
    CompletableFuture<Void> askedToYield = new CompletableFuture<>();
    leaving.holdEngineAfterPrompt(askedToYield);

    read(
            leaving.post(Wire.GENERATE, new DecodeOrder(leaving.peer.id(), request, null)),
            GenerationEvent.class)
        .forEach(event -> {
          if (event instanceof GenerationEvent.Started) {
            assertIsScrapedInMidStep(leaving);
            send(leaving.post(Wire.YIELD, request.attempt()));
            askedToYield.complete(null);
          } else if (event instanceof Token token) {
            answer.add(token);
          }
        });
    Stream<CacheEvent> cache = read(leaving.get(Wire.CACHE), CacheEvent.class);
    CompletableFuture<Long> watched =
        CompletableFuture.supplyAsync(cache::count, task -> Thread.ofVirtual().start(task));
    CompletableFuture<Void> stopped = CompletableFuture.runAsync(leaving::close);
    await()
        .atMost(PATIENCE)
        .untilAsserted(() -> assertThat(probes(leaving)).containsExactly(200, 503));
    int[] soFar =
        IntStream.concat(Arrays.stream(request.tokens()), answer.stream().mapToInt(Token::id))
            .toArray();
    Generation rest = request.resume(new AttemptId("moved", 1), soFar).within(soFar.length + 5);
    answer.addAll(
        tokens(new DecodeOrder(NODE.peer.id(), rest, leaving.peer, false, request.attempt())));
    stopped.join();

    assertThat(leaving.service.exit()).isCompletedWithValue(Exit.DRAINED);
    await("the node to hang up on its routers").atMost(PATIENCE).until(watched::isDone);
    assertThat(NODE.service.status().promptTokensComputed()).isEqualTo(computed);
    assertThat(leaving.service.status().counts().promptTokens())
        .as("a move adds none")
        .isEqualTo(100);
    Generation whole = request.salted("uncached").within(soFar.length + 5);
    assertThat(answer).isEqualTo(tokens(new DecodeOrder(NODE.peer.id(), whole, null)));
  }

  /** Its engine is held until the test has asked for the yield. */
  private static void assertIsScrapedInMidStep(RunningNode node) {
    await()
        .atMost(PATIENCE)
        .until(() -> Samples.sum(scrape(node), "vllm:num_requests_running") == 1);
    assertThat(Samples.sum(scrape(node), "vllm:kv_cache_usage_perc")).isEqualTo(2.0 / 64);
  }

  private static String scrape(RunningNode node) {
    return send(node.anonymous(Wire.METRICS)).body();
  }

  private static List<Token> tokens(DecodeOrder order) {
    return read(NODE.post(Wire.GENERATE, order), GenerationEvent.class)
        .filter(Token.class::isInstance)
        .map(Token.class::cast)
        .toList();
  }

  private static NodeState command(RunningNode node, String route) {
    return Wire.JSON.readValue(send(node.post(route)).body(), NodeStatus.class).state();
  }

  private static List<Integer> probes(RunningNode node) {
    return Stream.of(Wire.LIVE, Wire.READY)
        .map(route -> send(node.anonymous(route)).statusCode())
        .toList();
  }

  private static Generation generation(int seed, int length, int maxTokens) {
    int[] prompt = new Random(seed).ints(length, 0, 300).toArray();
    return new Generation(
        new AttemptId("test", 0), prompt, maxTokens, new int[0], new Sampling(1, 0, 1, seed, 0), 0);
  }
}
