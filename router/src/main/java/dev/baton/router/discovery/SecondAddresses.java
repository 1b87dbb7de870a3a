package dev.baton.router.discovery;

import dev.baton.router.pool.Pool;
import dev.baton.routing.cluster.Cluster;
import dev.baton.routing.cluster.Member;
import java.net.URI;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * The addresses that have turned out to lead to a node that is in use at another. They are left out
 * of the listing, where they would show as nodes that are down, while the first address serves.
 */
final class SecondAddresses {
  private final Map<String, Map<URI, Member>> firstsByPool = new HashMap<>();

  /** A set of the caller's own. */
  Set<URI> of(Pool pool) {
    Cluster cluster = pool.routing().cluster();
    Map<URI, Member> firsts = firstsByPool.computeIfAbsent(pool.name(), _ -> new HashMap<>());
    for (Member member : cluster.members()) {
      cluster.twinOf(member).ifPresent(first -> firsts.put(member.url(), first));
    }
    firsts.values().removeIf(first -> !stillServes(first, cluster));
    return new HashSet<>(firsts.keySet());
  }

  private static boolean stillServes(Member first, Cluster cluster) {
    return cluster
        .find(first.url())
        .filter(Member::listed)
        .flatMap(Member::ifUp)
        .filter(node -> node.id().equals(first.id()))
        .isPresent();
  }
}
