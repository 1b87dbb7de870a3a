package dev.baton.routing.placement;

import dev.baton.routing.cluster.Node;
import java.net.URI;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The attempts that this router has open on each address. They are counted at dispatch, because a
 * whole burst arrives between two status reports.
 */
final class Loads {
  private static final class Load {
    int attempts;
    long lastPick;
  }

  /** One attempt's share of a node's load. */
  final class Claim {
    private final Node node;
    private boolean released;

    private Claim(Node node) {
      this.node = node;
    }

    Node node() {
      return node;
    }

    void release() {
      synchronized (Loads.this) {
        if (!released) {
          released = true;
          of(node).attempts--;
        }
      }
    }
  }

  private final Map<URI, Load> loads = new HashMap<>();
  private long picks;

  synchronized int attempts(Node node) {
    return of(node).attempts;
  }

  /** Claims the least loaded node and, among equals, the one that was picked longest ago. */
  synchronized Claim claimLeast(List<Node> candidates) {
    Node node =
        Collections.min(
            candidates,
            Comparator.comparingInt(this::attempts).thenComparingLong(n -> of(n).lastPick));
    Load load = of(node);
    load.attempts++;
    load.lastPick = ++picks;
    return new Claim(node);
  }

  private Load of(Node node) {
    return loads.computeIfAbsent(node.url(), _ -> new Load());
  }
}
