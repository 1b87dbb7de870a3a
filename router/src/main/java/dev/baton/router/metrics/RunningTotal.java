package dev.baton.router.metrics;

import java.net.URI;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;

/** A counter over all nodes. A plain sum would fall when one of them goes or restarts. */
final class RunningTotal {
  private record Count(String boot, double value) {}

  private final Map<URI, Count> last = new HashMap<>();
  private double total;

  void saw(URI node, String boot, double value) {
    Count before = last.put(node, new Count(boot, value));
    total += value - (before != null && before.boot().equals(boot) ? before.value() : 0);
  }

  void forgetAllBut(Collection<URI> nodes) {
    last.keySet().retainAll(nodes);
  }

  double total() {
    return total;
  }
}
