package dev.baton.cli.up;

import dev.baton.cli.check.RouterCalls;
import dev.baton.cli.options.RouterOptions.Disaggregate;
import dev.baton.cli.process.Supervisor;
import dev.baton.protocol.Wire;
import dev.baton.routing.cluster.Cluster;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import tools.jackson.databind.JsonNode;

/** Waits until a new cluster has settled. */
final class Readiness {
  /** Enough to read the largest model that fits a card from a slow disk. */
  private static final Duration START_WAIT = Duration.ofMinutes(30);

  private static final Duration POLL = Duration.ofMillis(250);
  private static final Duration ANSWER_WAIT = Duration.ofSeconds(10);

  private final RouterCalls router;

  Readiness(RouterCalls router) {
    this.router = router;
  }

  void await(NodeCounts.Counts nodes, Disaggregate policy, Supervisor supervisor)
      throws InterruptedException {
    Instant deadline = Instant.now().plus(START_WAIT);
    while (!isSettled(view(), nodes, policy)) {
      supervisor.requireNoFailedStart();
      if (Instant.now().isAfter(deadline)) {
        throw new IllegalStateException("not ready after " + START_WAIT.toMinutes() + " minutes");
      }
      Thread.sleep(POLL);
    }
  }

  /** Every node is ready, and every pair that the router links has a link or is known to fail. */
  static boolean isSettled(JsonNode cluster, NodeCounts.Counts nodes, Disaggregate policy) {
    long prefills = count(cluster.path("nodes"), "role", "prefill");
    long pairs =
        nodes.flexible() > 0 && nodes.flexible() <= Cluster.MAX_MESH
            ? nodes.flexible() * (nodes.flexible() - 1L)
            : prefills * (nodes.total() - prefills);
    JsonNode links = cluster.path("links");
    long tried = count(links, "state", "open") + count(links, "state", "failed");
    int refused = cluster.path("refusedPairs").size();
    boolean mixed = cluster.at("/pools/0/revisions").size() > 1; // some pairs are never tried
    return count(cluster.path("nodes"), "state", "ready") == nodes.total()
        && (prefills > 0 || policy != Disaggregate.ALWAYS)
        && (tried + refused >= pairs || mixed);
  }

  private static long count(JsonNode list, String field, String value) {
    return list.valueStream().filter(item -> item.path(field).asString().equals(value)).count();
  }

  private JsonNode view() {
    try (InputStream answer = router.open("/admin/cluster", ANSWER_WAIT).getInputStream()) {
      return Wire.JSON.readTree(answer.readAllBytes());
    } catch (IOException e) {
      return Wire.JSON.missingNode();
    }
  }
}
