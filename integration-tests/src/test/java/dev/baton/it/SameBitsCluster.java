package dev.baton.it;

import static org.awaitility.Awaitility.await;

import dev.baton.device.DeviceKind;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Nodes on one device with equal dummy weights and different chunks, under a router that hands
 * every prompt off and one that hands off none.
 */
final class SameBitsCluster implements AutoCloseable {
  static final int BLOCK = 64;
  static final int SEQUENCES = 64;

  final NodeProcess prefill;
  final NodeProcess whole;
  final NodeProcess chunking;
  final NodeProcess speculating;
  final Tap chunkingTap;
  final Cluster local;
  final Cluster disaggregated;

  /** Starts them, and does not wait. */
  SameBitsCluster(DeviceKind device, Path model) throws IOException {
    Map<String, String> all =
        Map.of(
            "BATON_DEVICE",
            device.name().toLowerCase(Locale.ROOT),
            "BATON_MODEL",
            model.toString(),
            "BATON_LOAD_FORMAT",
            "dummy",
            "BATON_BLOCK_SIZE",
            "" + BLOCK,
            "BATON_KV_BLOCKS",
            "2048",
            "BATON_MAX_NUM_SEQS",
            "" + SEQUENCES);
    prefill = new NodeProcess("prefill", all, chunksOf(1000));
    whole = new NodeProcess("decode", all, chunksOf(4096));
    chunking = new NodeProcess("decode", all, chunksOf(97));
    speculating = new NodeProcess("decode", all, chunksOf(512), "--speculate=ngram");
    chunkingTap = new Tap(chunking.url);
    local = router(decoders(), model, "never");
    disaggregated = router(nodes(), model, "always");
  }

  List<NodeProcess> nodes() {
    return List.of(prefill, whole, chunking, speculating);
  }

  void awaitReady() {
    disaggregated.awaitLinks(nodes());
    await().atMost(Cluster.PATIENCE).ignoreExceptions().until(() -> local.nodes() != null);
    local.awaitClean();
  }

  /** Cordons every other decode node that lives. */
  Cluster through(Cluster router, NodeProcess chosen) {
    decoders().stream()
        .filter(NodeProcess::isAlive)
        .forEach(node -> router.command(node, node == chosen ? "uncordon" : "cordon"));
    return router;
  }

  @Override
  public void close() throws IOException {
    local.supervisor.destroyForcibly();
    disaggregated.supervisor.destroyForcibly();
    nodes().forEach(NodeProcess::kill);
    chunkingTap.close();
  }

  private List<NodeProcess> decoders() {
    return List.of(whole, chunking, speculating);
  }

  private Cluster router(List<NodeProcess> nodes, Path model, String disaggregate)
      throws IOException {
    return Cluster.router(
        nodes,
        node -> node == chunking ? chunkingTap.url : node.url,
        "--model=" + model,
        "--load-format=dummy",
        "--queue-timeout=2m",
        "--disaggregate=" + disaggregate);
  }

  private static String chunksOf(int tokens) {
    return "--max-num-batched-tokens=" + tokens;
  }
}
