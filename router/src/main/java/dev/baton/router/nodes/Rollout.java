package dev.baton.router.nodes;

import dev.baton.routing.cluster.Cluster;
import dev.baton.routing.cluster.Revision;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Follows which revisions of one pool's model are served, and logs each change. Thread-safe. */
final class Rollout {
  private static final Logger log = LoggerFactory.getLogger(Rollout.class);

  private final Cluster cluster;

  /** By digest, of the revisions that were served at the last review. */
  private final Map<String, Instant> since = new HashMap<>();

  Rollout(Cluster cluster) {
    this.cluster = cluster;
  }

  /** Those that are served now, the oldest first. */
  synchronized List<ServingRevision> review() {
    List<Revision> served = cluster.revisions();
    boolean changed = since.keySet().retainAll(served.stream().map(Revision::digest).toList());
    if (changed || since.size() < served.size()) {
      report(served);
    }
    Instant now = Instant.now();
    return served.stream()
        .map(one ->
            new ServingRevision(
                one.model().id(),
                one.model().revision(),
                one.digest(),
                one.nodes(),
                since.computeIfAbsent(one.digest(), _ -> now)))
        .sorted(Comparator.comparing(ServingRevision::since))
        .toList();
  }

  private static void report(List<Revision> served) {
    if (served.size() > 1) {
      log.warn("a rollout is under way, and new requests may get any of {}", served);
    } else {
      served.forEach(only -> log.info("the nodes serve {}", only));
    }
  }
}
