package dev.baton.bench.sim;

import dev.baton.bench.sim.world.Host;
import dev.baton.bench.sim.world.Timeline;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** What has happened in one run. Two runs were the same if their digests are. */
final class Journal {
  /** Mishaps and sightings, with how often each came. */
  final Map<Enum<?>, Integer> counts = new HashMap<>();

  private final Timeline timeline;
  private final boolean verbose;
  private final Map<String, Set<Mishap>> harms = new HashMap<>();
  private long digest;
  private Violation violation;

  Journal(Timeline timeline, boolean verbose) {
    this.timeline = timeline;
    this.verbose = verbose;
  }

  void note(String who, Object what) {
    digest = 31 * (31 * digest + timeline.nanos()) + who.hashCode();
    if (verbose) {
      System.out.printf("%11.6f %-14s %s%n", timeline.nanos() / 1e9, who, what);
    }
  }

  void count(Enum<?> kind, String who) {
    counts.merge(kind, 1, Integer::sum);
    note(who, kind);
  }

  /** A mishap after which attempts on these processes may rightly fail. */
  void harm(Mishap kind, Host... hosts) {
    List<String> ids = Stream.of(hosts).map(Host::id).toList();
    ids.forEach(id -> harms.computeIfAbsent(id, _ -> EnumSet.noneOf(Mishap.class)).add(kind));
    count(kind, String.join(" > ", ids));
  }

  Set<Mishap> harmsTo(String id) {
    return harms.getOrDefault(id, Set.of());
  }

  /** Does not throw: the real code may be on the stack, and would take that for a fault. */
  void violated(Violation.Promise promise, String how) {
    if (violation == null) {
      violation = new Violation(promise, how);
      note("violation", violation.getMessage());
    }
  }

  void throwIfViolated() {
    if (violation != null) {
      throw violation;
    }
  }

  long digest() {
    return digest;
  }
}
