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
  private final Map<Peer, LenderLink> links = new ConcurrentHashMap<>();

  Links(PullContext context, Transfer transfer) {
    this.context = context;
    this.transfer = transfer;
  }

  /** Starts to link to a peer that is new. Empty if there is no room for it. */
  Optional<LenderLink> meet(Peer peer) {
    if (!links.containsKey(peer) && links.size() < MAX_LINKS) {
      links.put(peer, new LenderLink(context, transfer, peer));
    }
    return Optional.ofNullable(links.get(peer));
  }

  void advance(Instant now) {
    links.values().removeIf(lenderLink -> lenderLink.isLost(now));
    links.values().forEach(lenderLink -> lenderLink.retryIfDue(now));
  }

  List<LinkStatus> status(String selfId) {
    return links.values().stream().map(lenderLink -> lenderLink.history().status(selfId)).toList();
  }
}
