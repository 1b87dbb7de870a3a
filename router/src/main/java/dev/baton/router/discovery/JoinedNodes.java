package dev.baton.router.discovery;

import dev.baton.protocol.NodeState;
import dev.baton.protocol.Peer;
import dev.baton.routing.cluster.Cluster;
import dev.baton.routing.cluster.Member;
import java.net.URI;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongSupplier;
import org.springframework.cloud.client.ServiceInstance;
import org.springframework.cloud.client.discovery.DiscoveryClient;
import org.springframework.stereotype.Component;

/**
 * The nodes that have joined this router. Its own polls keep one listed, so late renewals cost a
 * node nothing. Thread-safe.
 */
@Component
final class JoinedNodes implements DiscoveryClient {
  /** Of its services' names. */
  static final String SUFFIX = ".joined";

  /** Each costs a poller and a copy of its cache's index. */
  static final int MAX_NODES = 1024;

  /** A node that has died shows as down for long enough to raise an alert. */
  static final Duration DOWN_LIMIT = Duration.ofMinutes(15);

  private static final class Entry {
    final String id;
    final String pool;
    final Cluster cluster;
    long seenNanos;

    Entry(String id, String pool, Cluster cluster, long seenNanos) {
      this.id = id;
      this.pool = pool;
      this.cluster = cluster;
      this.seenNanos = seenNanos;
    }

    String service() {
      return Services.of(pool, ListedAs.NODE) + SUFFIX;
    }
  }

  private final Map<URI, Entry> entries = new LinkedHashMap<>();
  private final LongSupplier nanoClock;

  JoinedNodes() {
    this(System::nanoTime);
  }

  JoinedNodes(LongSupplier nanoClock) {
    this.nanoClock = nanoClock;
  }

  /**
   * Lists a boot that has just answered, in the place of any other at its address.
   *
   * @param cluster that of the pool
   * @return false if there is no room
   */
  synchronized boolean add(Peer node, String pool, Cluster cluster) {
    if (entries.size() >= MAX_NODES && !entries.containsKey(node.url())) {
      return false;
    }
    entries.put(node.url(), new Entry(node.id(), pool, cluster, nanoClock.getAsLong()));
    return true;
  }

  /** The boot's pool, if it has joined and is up. */
  synchronized Optional<String> poolOf(Peer node) {
    return Optional.ofNullable(entries.get(node.url()))
        .filter(entry -> entry.id.equals(node.id()))
        .filter(entry -> member(node.url(), entry).flatMap(Member::ifUp).isPresent())
        .map(entry -> entry.pool);
  }

  /** Another boot at the same address stays. */
  synchronized void remove(Peer node) {
    entries.computeIfPresent(node.url(), (_, entry) -> entry.id.equals(node.id()) ? null : entry);
  }

  @Override
  public synchronized List<ServiceInstance> getInstances(String service) {
    entries
        .entrySet()
        .removeIf(
            at -> at.getValue().service().equals(service) && isGone(at.getKey(), at.getValue()));
    return entries.entrySet().stream()
        .filter(at -> at.getValue().service().equals(service))
        .map(at -> Instance.at(service, at.getKey()))
        .toList();
  }

  /** One that was last heard to drain has left on purpose, even if its word of that was lost. */
  private boolean isGone(URI url, Entry entry) {
    long now = nanoClock.getAsLong();
    if (entry.cluster.find(url).flatMap(Member::ifUp).isPresent()) {
      entry.seenNanos = now;
      return false;
    }
    return now - entry.seenNanos >= DOWN_LIMIT.toNanos()
        || member(url, entry)
            .map(Member::status)
            .filter(last -> last.state() == NodeState.DRAINING)
            .isPresent();
  }

  private static Optional<Member> member(URI url, Entry entry) {
    return entry.cluster.find(url).filter(member -> entry.id.equals(member.id()));
  }

  @Override
  public synchronized List<String> getServices() {
    return entries.values().stream().map(Entry::service).distinct().toList();
  }

  @Override
  public String description() {
    return "the nodes that have joined";
  }
}
