package dev.baton.router.workers;

import dev.baton.protocol.HandoffTail;
import dev.baton.protocol.LinkStatus;
import dev.baton.routing.PoolKind;
import dev.baton.routing.placement.Assignment;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The links between one pool's workers. A worker reports its transfers without naming its peers, so
 * each rise is divided by the hand-offs that this router has sent its way. Thread-safe.
 */
public final class LinkMap {
  /** What is left of the earlier transfers' weight in a link's rate after each report. */
  private static final double DECAY = 0.8;

  private static final String NO_CONNECTOR =
      "the prefill worker returns no kv_transfer_params, so the decode worker computes each prompt again;"
          + " start both with a --kv-transfer-config that names NixlConnector";

  private record Ends(String from, String to) {}

  private static final class Link {
    private Traffic total = Traffic.NONE;
    private Traffic recent = Traffic.NONE;
    private int unreported;
    private boolean withoutKv;
  }

  private final String transport;

  /** By either end, and then by both. */
  private final Map<String, Map<Ends, Link>> links = new HashMap<>();

  LinkMap(PoolKind kind) {
    this.transport = kind == PoolKind.VLLM ? "nixl" : kind.toString();
  }

  /**
   * A decode worker has been told to take a prompt's KV from a prefill worker, unless that offered
   * none.
   */
  public synchronized void handedOver(Assignment nodes, boolean withKv) {
    Ends ends = new Ends(nodes.prefill().orElseThrow().id(), nodes.decode().id());
    Link link = of(ends.to()).get(ends);
    if (link != null) {
      link.unreported += withKv ? 1 : 0;
      link.withoutKv = !withKv;
    }
  }

  /** With no hand-off of this router's to account for them, all the worker's links get the same. */
  synchronized void reported(String worker, Traffic rise) {
    Collection<Link> own = of(worker).values();
    double sent = own.stream().mapToInt(link -> link.unreported).sum();
    for (Link link : own) {
      if (sent == 0 || link.unreported > 0) {
        Traffic share = rise.times(sent == 0 ? 1.0 / own.size() : link.unreported / sent);
        link.total = link.total.plus(share);
        link.recent = link.recent.times(DECAY).plus(share);
        link.unreported = 0;
      }
    }
  }

  /** Any prefill worker can lend to any decode worker. Which way the bytes take, neither says. */
  synchronized List<LinkStatus> to(String decode, List<String> prefills) {
    return prefills.stream().map(prefill -> describe(new Ends(prefill, decode))).toList();
  }

  synchronized void forget(String worker) {
    for (Ends ends : List.copyOf(of(worker).keySet())) {
      for (String end : List.of(ends.from(), ends.to())) {
        links.computeIfPresent(
            end, (_, own) -> own.remove(ends) != null && own.isEmpty() ? null : own);
      }
    }
  }

  private Map<Ends, Link> of(String worker) {
    return links.getOrDefault(worker, Map.of());
  }

  private LinkStatus describe(Ends ends) {
    Link link =
        links
            .computeIfAbsent(ends.to(), _ -> new HashMap<>())
            .computeIfAbsent(ends, _ -> new Link());
    links.computeIfAbsent(ends.from(), _ -> new HashMap<>()).put(ends, link);
    return new LinkStatus(
        ends.from(),
        ends.to(),
        LinkStatus.State.OPEN,
        "engine",
        transport,
        link.recent.gbPerSecond(),
        Math.round(link.total.bytes()),
        link.withoutKv ? NO_CONNECTOR : null,
        link.withoutKv
            ? List.of(new LinkStatus.RejectedPath("engine", "no_connector", NO_CONNECTOR))
            : List.of(),
        0,
        new HandoffTail(
            link.recent.meanSeconds(), Math.round(link.total.count()), link.total.seconds()));
  }
}
