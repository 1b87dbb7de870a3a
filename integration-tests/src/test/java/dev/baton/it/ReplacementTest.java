package dev.baton.it;

import static dev.baton.it.Completion.prompt;
import static dev.baton.it.Completion.request;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.baton.bench.soak.Case;
import dev.baton.bench.soak.Clients;
import dev.baton.bench.soak.Reception;
import dev.baton.bench.soak.Tally;
import dev.baton.protocol.NodeStatus;
import dev.baton.protocol.Wire;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;

/**
 * Two routers over four prefill and two decode nodes, which are drained and replaced as they serve.
 */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Tag("slow")
class ReplacementTest {
  private static final int STREAMS = 8;

  /** Less than a block, so that it is never a cache hit. */
  private static final int LONG_PROMPT = 60;

  private static final int LONG_ANSWER = 1900;

  /** Room on two decode nodes for a whole burst. */
  private static final String[] ROOMY = {"--kv-blocks=2048", "--max-num-seqs=128"};

  /** Without the second compiler a node is so slow that no long answer ends before it has moved. */
  private static final Map<String, String> SLOW =
      Map.of("BATON_JAVA_OPTS", "-XX:TieredStopAtLevel=1");

  private static final List<NodeProcess> nodes = new ArrayList<>();
  private static final List<Cluster> routers = new ArrayList<>();
  private static NodeProcess first;
  private static NodeProcess second;
  private static List<Case> longCases;

  @BeforeAll
  static void start() throws IOException {
    nodes.add(new NodeProcess("decode", SLOW, ROOMY));
    for (String role : List.of("prefill", "prefill", "decode", "prefill", "prefill")) {
      nodes.add(new NodeProcess(role, Map.of(), ROOMY));
    }
    first = nodes.get(0);
    second = nodes.get(3);
    for (int i = 0; i < 2; i++) {
      routers.add(startRouter(node -> node.url));
    }
    longCases =
        IntStream.range(0, STREAMS)
            .mapToObj(i -> Reference.streamed(request(prompt(600 + i, LONG_PROMPT), LONG_ANSWER)))
            .toList();
  }

  @AfterAll
  static void stop() {
    routers.forEach(router -> router.supervisor.destroyForcibly());
    nodes.forEach(NodeProcess::close);
  }

  @BeforeEach
  void awaitLinks() {
    routers.forEach(
        router -> router.awaitLinks(nodes.stream().filter(NodeProcess::isAlive).toList()));
  }

  @Test
  @Order(1)
  void aDrainMovesRunningStreamsAndRecomputesNoToken() throws IOException, InterruptedException {
    Work before = Work.of(router());
    router().command(second, "cordon");
    List<Reception> streams = begin(router(), longCases);
    router().command(second, "uncordon");

    router().command(first, "drain");

    assertSame(streams);
    assertThat(first.exitStatus()).isZero();
    assertThat(Work.of(router())).isEqualTo(before.afterLongCases(STREAMS));
    first.set("BATON_JAVA_OPTS", "");
    first.start();
  }

  @Test
  @Order(2)
  void aPopularPrefixIsSpreadUnderLoadAndFoundWhenTheClusterIsQuiet() throws IOException {
    int[] prefix = prompt(700, 1024);
    List<Map<String, Object>> requests =
        IntStream.range(0, 200)
            .mapToObj(i ->
                request(
                    IntStream.concat(IntStream.of(prefix), IntStream.of(prompt(701 + i, 16)))
                        .toArray(),
                    2))
            .toList();

    List<Completion> answers = allOpenAtOnce(request(prefix, 2), requests);

    assertThat(
            answers.stream()
                .collect(Collectors.groupingBy(answer -> answer.servedBy("prefill")))
                .values())
        .allSatisfy(share -> assertThat(share.size()).isLessThanOrEqualTo(80));
    for (int i = 0; i < requests.size(); i++) {
      assertThat(answers.get(i).content()).isEqualTo(Reference.of(requests.get(i)).content());
    }
    Map<String, Object> repeated = request(prompt(699, 513), 2);
    assertThat(router().complete(repeated).join().cachedTokens()).isZero();
    for (int repeat = 0; repeat < 8; repeat++) {
      Cluster router = routers.get(repeat % 2);
      router.awaitClean();
      assertThat(router.complete(repeated).join().cachedTokens()).isEqualTo(512);
    }
  }

  @Test
  @Order(3)
  @Timeout(600)
  void noStreamFailsWhileEveryNodeAndBothRoutersAreReplacedInTurn() throws Exception {
    Tally tally = new Tally();
    for (int round = 0; round < 2; round++) {
      Cluster leaving = routers.get(round);
      Cluster staying = routers.get(1 - round);
      try (Clients _ =
          new Clients(Cluster.HTTP, staying.url, longCases, tally).start(2, new Random(round))) {
        List<Reception> streams = begin(leaving, longCases.subList(0, 4));
        leaving.supervisor.destroy();
        for (NodeProcess node : nodes.subList(3 * round, 3 * round + 3)) {
          node.terminate();
          assertThat(node.exitStatus()).as(node::output).isEqualTo(NodeProcess.ENDED_BY_SIGTERM);
          node.start();
        }
        assertSame(streams);
        assertThat(leaving.supervisor.waitFor(Cluster.PATIENCE)).isTrue();
        assertThat(leaving.output()).contains("stopping once");
        routers.set(round, leaving.successor());
      }
      awaitLinks();
      routers.forEach(Cluster::awaitClean);
    }
    assertThat(tally.problems()).isEmpty();
    assertThat(tally.streams()).isGreaterThanOrEqualTo(4);
  }

  @Test
  @Order(4)
  void aDrainWithNoCompatiblePeerFinishesInPlace() throws IOException, InterruptedException {
    first.kill();
    first.set("BATON_BLOCK_SIZE", "32");
    first.start();
    first.status();
    router().awaitClean();
    Work before = Work.of(router());
    List<Reception> streams = begin(router(), longCases);

    // Not through the router, where the command would wait its turn among the tokens.
    NodeStatus draining =
        Wire.JSON.readValue(second.post(Wire.DRAIN, "").join().body(), NodeStatus.class);
    assertThat(draining.running()).isPositive();

    assertSame(streams);
    assertThat(second.exitStatus()).isZero();
    assertThat(first.status().tokensGenerated()).isZero();
    assertThat(Work.of(router())).isEqualTo(before.afterLongCases(0));
  }

  /** Totals of all nodes. One that has exited counts with its last status, a second before. */
  private record Work(long computed, long generated, double moves, double retries) {
    static Work of(Cluster router) {
      return new Work(
          router.total("prefill", "promptTokensComputed")
              + router.total("decode", "promptTokensComputed"),
          router.total("prefill", "tokensGenerated") + router.total("decode", "tokensGenerated"),
          router.metric("baton_moves_total"),
          router.metric("baton_retries_total"));
    }

    /** Each prompt token is computed once, and each token of an answer is made once. */
    Work afterLongCases(int moved) {
      return new Work(
          computed + STREAMS * LONG_PROMPT,
          generated + STREAMS * LONG_ANSWER,
          moves + moved,
          retries);
    }
  }

  private static Cluster startRouter(Function<NodeProcess, URI> address) throws IOException {
    return Cluster.router(
        nodes,
        address,
        "--model=" + Installation.TINY_MODEL,
        "--disaggregate=always",
        "--queue-timeout=2m");
  }

  /**
   * After the opener, no answer reaches the router until it has placed the whole burst. Otherwise a
   * node that kept up with the burst, or was the quickest, would rightly get most of it.
   */
  private static List<Completion> allOpenAtOnce(
      Map<String, Object> opener, List<Map<String, Object>> burst) throws IOException {
    try (Tap one = new Tap(first.url);
        Tap other = new Tap(second.url)) {
      Map<NodeProcess, URI> tapped = Map.of(first, one.url, second, other.url);
      Cluster router = startRouter(node -> tapped.getOrDefault(node, node.url));
      try {
        router.awaitLinks(nodes);
        router.complete(opener).join();
        List<CompletableFuture<Completion>> answers;
        try (Tap.Hold some = one.holdAfter(0, "token");
            Tap.Hold rest = other.holdAfter(0, "token")) {
          answers = burst.stream().map(router::complete).toList();
          await()
              .atMost(Cluster.PATIENCE)
              .until(() -> some.streams() + rest.streams() >= burst.size());
        }
        return answers.stream().map(CompletableFuture::join).toList();
      } finally {
        router.supervisor.destroyForcibly();
      }
    }
  }

  private static Cluster router() {
    return routers.getFirst();
  }

  /** Returns when each has had a token from its decode node. */
  private static List<Reception> begin(Cluster router, List<Case> cases) {
    List<Reception> streams = cases.stream().map(next -> router.stream(next.request())).toList();
    await()
        .pollInterval(Duration.ofMillis(5))
        .atMost(Cluster.PATIENCE)
        .until(() -> streams.stream().allMatch(stream -> stream.events() > 1));
    return streams;
  }

  private static void assertSame(List<Reception> streams) {
    for (int i = 0; i < streams.size(); i++) {
      Reference.assertSame(streams.get(i), longCases.get(i));
    }
  }
}
