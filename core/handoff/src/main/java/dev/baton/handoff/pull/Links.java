package dev.baton.handoff.pull;

import dev.baton.protocol.Fingerprint;
import dev.baton.protocol.LinkStatus;
import dev.baton.protocol.Peer;
import dev.baton.protocol.lease.LenderCard;
import dev.baton.transfer.Fault;
import dev.baton.transfer.Link;
import dev.baton.transfer.LinkReport;
import dev.baton.transfer.Transfer;
import dev.baton.transfer.TransferException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;

/**
 * A decode node's link to each prefill node, opened at first use and only on an equal fingerprint.
 * The puller's thread changes it, and any thread may read its status.
 */
final class Links {
  /** More prefill nodes than one decode node has use for. */
  private static final int MAX_LINKS = 1024;

  private final Fingerprint fingerprint;
  private final Transfer transfer;
  private final Lenders lenders;
  private final Map<Peer, CompletableFuture<Link>> links = new ConcurrentHashMap<>();

  Links(Fingerprint fingerprint, Transfer transfer, Lenders lenders) {
    this.fingerprint = fingerprint;
    this.transfer = transfer;
    this.lenders = lenders;
  }

  CompletableFuture<Link> to(Peer peer) {
    forgetBroken();
    if (!links.containsKey(peer) && links.size() >= MAX_LINKS) {
      return CompletableFuture.failedFuture(
          new TransferException(Fault.REFUSED, "this node already has " + MAX_LINKS + " links"));
    }
    return links.computeIfAbsent(
        peer, _ -> lenders.card(peer).thenCompose(card -> connect(peer, card)));
  }

  void forgetBroken() {
    links.values().removeIf(link -> link.isDone() && !isOpen(link));
  }

  List<LinkStatus> status(String selfId) {
    return links.entrySet().stream()
        .filter(entry -> isOpen(entry.getValue()))
        .map(entry -> status(entry.getKey(), selfId, entry.getValue().resultNow().report()))
        .toList();
  }

  private CompletableFuture<Link> connect(Peer peer, LenderCard card) {
    if (!card.id().equals(peer.id())) {
      throw new TransferException(Fault.REFUSED, "it has restarted as " + card.id());
    }
    List<String> differences = fingerprint.differences(card.fingerprint());
    if (!differences.isEmpty()) {
      throw new TransferException(
          Fault.REFUSED, "the nodes differ in " + String.join(", ", differences));
    }
    closeEarlierBoots(peer);
    return transfer.connect(card.transfer());
  }

  /** A link through GPU memory may never notice by itself that its peer is gone. */
  private void closeEarlierBoots(Peer current) {
    links.forEach((peer, link) -> {
      if (peer.url().equals(current.url()) && !peer.equals(current) && isOpen(link)) {
        link.resultNow().close();
      }
    });
  }

  private static boolean isOpen(CompletableFuture<Link> link) {
    return link.state() == Future.State.SUCCESS && link.resultNow().isOpen();
  }

  private static LinkStatus status(Peer from, String to, LinkReport report) {
    return new LinkStatus(
        from.id(),
        to,
        report.path().toString(),
        report.transport(),
        report.gbPerSecond(),
        report.bytes(),
        report.fallbackReason());
  }
}
