package dev.baton.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.baton.protocol.NodeStatus;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A router, a prefill node and two decode nodes with small pools, each node behind a {@link Tap}.
 */
final class TappedCluster implements AutoCloseable {
  static final int BLOCK = 16;
  static final int BLOCKS = 64;
  static final int MAX_QUEUED = 16;

  final NodeProcess prefill;
  final NodeProcess decode;
  final NodeProcess spare;
  final List<NodeProcess> nodes;
  Cluster router;
  private final Map<NodeProcess, Tap> taps = new HashMap<>();

  TappedCluster() throws IOException {
    this(Installation.TINY_MODEL, BLOCKS, "--disaggregate=always");
  }

  TappedCluster(String model, int blocks, String... routerFlags) throws IOException {
    prefill = node("prefill", model, blocks);
    decode = node("decode", model, blocks);
    spare = node("decode", model, blocks);
    nodes = List.of(prefill, decode, spare);
    for (NodeProcess node : nodes) {
      taps.put(node, new Tap(node.url));
    }
    Stream<String> flags =
        Stream.of(
            "--model=" + model,
            "--max-queued=" + MAX_QUEUED,
            "--queue-timeout=2m",
            "--outage-timeout=2s");
    router =
        Cluster.router(
            nodes,
            node -> tap(node).url,
            Stream.concat(flags, Stream.of(routerFlags)).toArray(String[]::new));
  }

  Tap tap(NodeProcess node) {
    return taps.get(node);
  }

  /** Starts what has gone, and leaves the spare cordoned, so that requests take one known way. */
  void mend() throws IOException {
    for (NodeProcess node : nodes) {
      if (!node.isAlive()) {
        node.start();
        tap(node).open();
      }
    }
    if (!router.supervisor.isAlive()) {
      router = router.successor();
    }
    router.awaitLinks(nodes);
    router.command(spare, "cordon");
  }

  void kill(NodeProcess node) throws IOException {
    node.kill();
    tap(node).close();
  }

  /** Waits until no node that lives has a request, a lease or a copy, or a block in use. */
  void awaitClean(Duration deadline) {
    await()
        .pollInterval(Duration.ofMillis(10))
        .atMost(deadline)
        .untilAsserted(() ->
            nodes.stream()
                .filter(NodeProcess::isAlive)
                .map(NodeProcess::status)
                .forEach(TappedCluster::assertClean));
  }

  @Override
  public void close() throws IOException {
    router.supervisor.destroyForcibly();
    for (NodeProcess node : nodes) {
      kill(node);
    }
  }

  private static void assertClean(NodeStatus node) {
    assertThat(
            List.of(
                node.running(), node.waiting(), node.leases(), node.transfer().signals().inUse()))
        .as(node.toString())
        .containsOnly(0);
    assertThat(node.blocks().free() + node.blocks().cached())
        .as(node.toString())
        .isEqualTo(node.blocks().total());
  }

  private static NodeProcess node(String role, String model, int blocks) throws IOException {
    return new NodeProcess(
        role, Map.of("BATON_MODEL", model), "--block-size=" + BLOCK, "--kv-blocks=" + blocks);
  }
}
