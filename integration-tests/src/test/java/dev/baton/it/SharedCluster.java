package dev.baton.it;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.Stream;

/**
 * Clusters of the tiny model that start on first use and last as long as the test JVM. A test that
 * stops no process and needs no setting of its own takes one of these, and leaves it clean. Other
 * tests have filled its caches and counters, so use new prompts and compare differences.
 */
enum SharedCluster {
  /** Its pools are small enough for sixteen requests to queue. */
  DISAGGREGATED("--disaggregate=always", "--kv-blocks=48", "--queue-timeout=2m"),
  /** It refuses all but 200 requests of a burst. */
  ONE_NODE("--prefill=0", "--kv-blocks=256", "--max-queued=168");

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable
  private final List<String> flags;

  @SuppressWarnings("ImmutableEnumChecker") // started once
  private Cluster cluster;

  SharedCluster(String... flags) {
    this.flags = List.of(flags);
  }

  synchronized Cluster get() {
    if (cluster == null) {
      Stream<String> model = Stream.of("--model=" + Installation.TINY_MODEL);
      try {
        cluster = Cluster.up(Stream.concat(model, flags.stream()).toArray(String[]::new));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      Runtime.getRuntime().addShutdownHook(new Thread(cluster.supervisor::destroy));
    }
    return cluster;
  }
}
