package dev.baton.it;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import dev.baton.bench.soak.Footprint;
import dev.baton.protocol.AttemptId;
import dev.baton.protocol.DecodeOrder;
import dev.baton.protocol.Generation;
import dev.baton.protocol.LinkStatus;
import dev.baton.protocol.NodeStatus;
import dev.baton.protocol.Peer;
import dev.baton.protocol.Sampling;
import dev.baton.protocol.Wire;
import dev.baton.protocol.lease.LeaseRoutes;
import dev.baton.protocol.lease.LenderCard;
import dev.baton.protocol.trust.Encryption;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/**
 * A prefill node with a short lease and a small pool, and a decode node on each path, in trouble.
 */
@EnabledOnOs(OS.LINUX)
@Tag("slow")
class PeerFaultTest {
  private static final List<String> PATHS = List.of("mapped", "direct", "staged");
  private static final int RESTARTS = 2 * PATHS.size();

  /** Two layers of keys and values, 2 heads of 32, 2 bytes each. */
  private static final long PROMPT_BYTES = Load.PROMPT_TOKENS * 2L * 2 * 2 * 32 * 2;

  private static final List<NodeProcess> nodes = new ArrayList<>();
  private static NodeProcess prefill;
  private static Cluster cluster;

  @BeforeAll
  static void start() throws IOException {
    Installation.assumeUcx();
    for (String path : PATHS) {
      nodes.add(new NodeProcess("decode", Map.of(), "--path=" + path));
    }
    prefill = new NodeProcess("prefill", Map.of(), "--lease-term=1s", "--kv-blocks=32");
    nodes.add(prefill);
    cluster = Cluster.routerOver(nodes, "--model=" + Installation.TINY_MODEL);
  }

  @AfterAll
  static void stop() throws InterruptedException {
    nodes.forEach(NodeProcess::close);
    if (cluster != null) {
      cluster.close();
    }
  }

  @BeforeEach
  void awaitService() {
    String id = prefill.status().id();
    await()
        .atMost(Cluster.PATIENCE)
        .untilAsserted(() ->
            assertThat(cluster.links())
                .allMatch(link -> link.required("from").asString().equals(id))
                .extracting(link -> link.required("path").asString("none"))
                .isEqualTo(PATHS));
    cluster.awaitClean();
  }

  @ParameterizedTest
  @FieldSource("PATHS")
  void aDecodeNodeThatSleepsPastItsLeaseStallsNobodyAndGivesNoOtherText(String path)
      throws Exception {
    NodeProcess other = nodes.get((PATHS.indexOf(path) + 1) % PATHS.size());
    Load load = loadUntilMidTransfer(path);
    try (AutoCloseable _ = decode(path).freeze()) {
      await().atMost(Cluster.PATIENCE).until(() -> prefill.status().running() == 0);
      for (int refills = 0; refills < 4; refills++) {
        await()
            .atMost(Cluster.PATIENCE)
            .until(() -> order(other, prefill.peer()).contains("LENGTH"));
      }
    }
    load.assertAllRight();
    awaitService();
  }

  @ParameterizedTest
  @FieldSource("PATHS")
  void requestsGoOnWithoutAPrefillNodeThatFreezesInMidTransfer(String path) throws Exception {
    String id = prefill.status().id();
    Load load = loadUntilMidTransfer(path);
    try (AutoCloseable _ = prefill.freeze()) {
      await()
          .atMost(Cluster.PATIENCE)
          .until(() -> decode(path).linkFrom(id).state() == LinkStatus.State.FAILED);
      assertThat(decode(path).linkFrom(id).fallbackReason()).contains("silent");
      load.assertAllRight();
    }
    awaitService();
  }

  @Test
  @Timeout(600)
  void aPrefillNodeIsKilledInMidTransferOnEachPathAndLeavesNothingBehind() throws Exception {
    List<NodeProcess> survivors = nodes.subList(0, PATHS.size());
    double retries = cluster.metric("baton_retries_total{cause=\"handoff\"}");

    restartUnderLoad(_ -> prefill, survivors);

    assertThat(cluster.metric("baton_retries_total{cause=\"handoff\"}")).isGreaterThan(retries);
  }

  @Test
  @Timeout(600)
  void aDecodeNodeIsKilledInMidTransferOnEachPathAndLeavesNothingBehind() throws Exception {
    restartUnderLoad(PeerFaultTest::decode, List.of(prefill));
  }

  @ParameterizedTest
  @FieldSource("PATHS")
  void aMalformedMessageFromAPrefillNodeFailsOnlyItsOwnHandoff(String path) throws IOException {
    LenderCard real = prefill.get(LeaseRoutes.CARD, LenderCard.class);
    LenderCard card =
        new LenderCard("broken", real.pinnedRole(), real.fingerprint(), real.transfer());
    AtomicReference<String> message = new AtomicReference<>();
    HttpServer broken =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    serve(broken, LeaseRoutes.CARD, () -> Wire.JSON.writeValueAsString(card));
    serve(broken, LeaseRoutes.LEND, () -> message.get().replace('\'', '"') + "\n");
    broken.start();
    URI url = URI.create("http://127.0.0.1:" + broken.getAddress().getPort());

    try (Tap trusted = new Tap(url, Encryption.OFF);
        Load load = new Load(cluster, 1)) {
      Peer peer = new Peer(card.id(), trusted.url);
      for (String malformed :
          List.of(
              "[1",
              "null",
              "{'type':'granted'}",
              "{'type':'relay'}",
              "{'type':'lent'}",
              "{'type':'lent','run':{'first':0}}",
              "{'type':'lent','run':{'first':0,'blocks':[-1]}}",
              "{'type':'lent','run':{'first':0,'blocks':[2000000000]}}",
              "{'type':'relay','event':{'type':'token','position':0,'id':1}}")) {
        message.set(malformed);
        assertThat(order(decode(path), peer)).as(malformed).contains("HANDOFF");
      }
      assertThat(decode(path).linkFrom(card.id()).path()).isEqualTo(path);
      load.assertAllRight();
    } finally {
      broken.stop(0);
    }
    awaitService();
  }

  private void restartUnderLoad(Function<String, NodeProcess> victimOn, List<NodeProcess> survivors)
      throws Exception {
    List<Footprint> early = new ArrayList<>();
    for (int round = 0; round < RESTARTS; round++) {
      String path = PATHS.get(round % PATHS.size());
      Load load = loadUntilMidTransfer(path);
      victimOn.apply(path).kill();
      victimOn.apply(path).start();
      load.assertAllRight();
      awaitService();
      if (round == PATHS.size() - 1) { // whatever opens at first use has opened
        for (NodeProcess survivor : survivors) {
          early.add(
              await()
                  .atMost(Cluster.PATIENCE)
                  .ignoreExceptions()
                  .until(() -> footprint(survivor), _ -> true));
        }
      }
    }
    for (int i = 0; i < survivors.size(); i++) {
      NodeProcess survivor = survivors.get(i);
      Footprint before = early.get(i);
      await()
          .atMost(Cluster.PATIENCE)
          .ignoreExceptions()
          .untilAsserted(() -> {
            Footprint now = footprint(survivor);
            assertThat(now.descriptors()).hasSizeLessThanOrEqualTo(before.descriptors().size());
            assertThat(now.sharedMappings())
                .hasSizeLessThanOrEqualTo(before.sharedMappings().size());
          });
    }
  }

  /** Returns when this path has been seen with a part of a prompt moved. No more prompts come. */
  private static Load loadUntilMidTransfer(String path) {
    // The router would otherwise shun the slower links.
    List<NodeProcess> others =
        PATHS.stream().filter(other -> !other.equals(path)).map(PeerFaultTest::decode).toList();
    others.forEach(other -> other.post(Wire.CORDON, "").join());
    Load load =
        await()
            .pollInterval(Duration.ofMillis(1))
            .atMost(Cluster.PATIENCE)
            .until(() -> burstSeenInMidTransfer(decode(path)), Optional::isPresent)
            .orElseThrow();
    for (NodeProcess other : others) {
      var _ = other.post(Wire.UNCORDON, ""); // the fault must not wait for this
    }
    return load;
  }

  /**
   * Empty if the burst has ended unseen. All its requests must have reached the node: a new one
   * that came after the fault could find the others still cordoned, and would rightly be refused.
   */
  private static Optional<Load> burstSeenInMidTransfer(NodeProcess decode) {
    String id = prefill.status().id();
    long before = bytesFrom(id, decode.status());
    Load load = Load.burst(cluster, PATHS.size());
    for (long open; (open = load.busyClients()) > 0; ) {
      NodeStatus node = decode.status();
      if (node.running() + node.waiting() >= open
          && (bytesFrom(id, node) - before) % PROMPT_BYTES != 0) {
        return Optional.of(load);
      }
    }
    load.assertAllRight();
    return Optional.empty();
  }

  private static long bytesFrom(String lender, NodeStatus node) {
    return node.links().stream()
        .filter(link -> link.from().equals(lender))
        .mapToLong(LinkStatus::bytes)
        .sum();
  }

  private static Footprint footprint(NodeProcess node) throws IOException {
    Set<Integer> httpPorts = nodes.stream().map(each -> each.url.getPort()).collect(toSet());
    return Footprint.of(node.pid(), httpPorts);
  }

  private static String order(NodeProcess decode, Peer lender) {
    Generation generation =
        new Generation(
            new AttemptId("test", 0), Load.freshPrompt(), 2, new int[0], Sampling.GREEDY, null);
    return decode
        .post(Wire.GENERATE, new DecodeOrder(decode.status().id(), generation, lender))
        .join()
        .body();
  }

  private static void serve(HttpServer server, String route, Supplier<String> body) {
    server.createContext(
        route,
        exchange -> {
          try (exchange) {
            exchange.getRequestBody().readAllBytes();
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write(body.get().getBytes(StandardCharsets.UTF_8));
          }
        });
  }

  private static NodeProcess decode(String path) {
    return nodes.get(PATHS.indexOf(path));
  }
}
