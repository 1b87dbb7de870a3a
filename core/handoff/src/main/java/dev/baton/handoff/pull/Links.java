package dev.baton.handoff.pull;

import dev.baton.protocol.LinkStatus;
import dev.baton.protocol.Peer;
import dev.baton.transfer.Transfer;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The lenders that a decode node has met. The puller's thread changes it, and any thread may read
 * its status.
 */
final class Links {
  /** More prefill nodes than one decode node has use for. */
  static final int MAX_LINKS = 1024;

  private final PullContext context;
  private final Transfer transfer;
  private final Map<Peer, Partner> partners = new ConcurrentHashMap<>();

  Links(PullContext context, Transfer transfer) {
    this.context = context;
    this.transfer = transfer;
  }

  /** Starts to link to a peer that is new. Empty if there is no room for it. */
  Optional<Partner> meet(Peer peer) {
    if (!partners.containsKey(peer) && partners.size() < MAX_LINKS) {
      partners.put(peer, new Partner(context, transfer, peer));
    }
    return Optional.ofNullable(partners.get(peer));
  }

  void advance(Instant now) {
    partners.values().removeIf(partner -> partner.isLost(now));
    partners.values().forEach(partner -> partner.retryIfDue(now));
  }

  List<LinkStatus> status(String selfId) {
    return partners.values().stream().map(partner -> partner.history().status(selfId)).toList();
  }
}
