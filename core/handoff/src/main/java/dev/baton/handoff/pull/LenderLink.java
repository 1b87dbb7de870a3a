package dev.baton.handoff.pull;

import dev.baton.handoff.Cancellable;
import dev.baton.protocol.Peer;
import dev.baton.protocol.Role;
import dev.baton.protocol.lease.LenderCard;
import dev.baton.transfer.Fault;
import dev.baton.transfer.Link;
import dev.baton.transfer.Transfer;
import dev.baton.transfer.TransferException;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a link open to one boot of a lender, if its fingerprint is equal. The puller's thread owns
 * it.
 */
final class LenderLink {
  private static final System.Logger LOG = System.getLogger(LenderLink.class.getName());

  /** From one try to the next. It doubles with each that fails. */
  private static final Duration FIRST_BACKOFF = Duration.ofSeconds(1);

  private static final Duration MAX_BACKOFF = Duration.ofSeconds(30);

  /** With no link for so long it is forgotten. A router that still sees it introduces it again. */
  private static final Duration PATIENCE = Duration.ofMinutes(10);

  private final PullContext context;
  private final Transfer transfer;
  private final Peer peer;
  private volatile LinkHistory history;
  private CompletableFuture<Link> link;
  private Duration backoff = FIRST_BACKOFF;
  private Instant lastTry;
  private Instant nextTry = Instant.MAX;
  private Instant lastOpen;
  private Cancellable preparation = () -> {};
  private volatile @Nullable Role pinnedRole;
  private volatile boolean gone;

  LenderLink(PullContext context, Transfer transfer, Peer peer) {
    this.context = context;
    this.transfer = transfer;
    this.peer = peer;
    history = LinkHistory.of(peer.id());
    lastOpen = context.clock().instant();
    lastTry = lastOpen;
    link = open();
  }

  /** The link that is open or being opened. Between tries, the last failure. */
  CompletableFuture<Link> link() {
    return link;
  }

  /** Any thread may ask. */
  LinkHistory history() {
    return history;
  }

  void handedOff(Duration tail) {
    history = history.handedOff(tail);
  }

  boolean isLost(Instant now) {
    return !now.isBefore(nextTry) && (gone || now.isAfter(lastOpen.plus(PATIENCE)));
  }

  void retryIfDue(Instant now) {
    if (!now.isBefore(nextTry)) {
      lastTry = now;
      nextTry = Instant.MAX;
      link = open();
    }
  }

  private CompletableFuture<Link> open() {
    CompletableFuture<Link> opening = context.lenders().card(peer).thenCompose(this::connect);
    context.await(opening, this::opened, this::refused);
    return opening;
  }

  private CompletableFuture<Link> connect(LenderCard card) {
    if (!card.id().equals(peer.id())) {
      gone = true;
      throw new TransferException(Fault.REFUSED, "it has restarted as " + card.id());
    }
    pinnedRole = card.pinnedRole();
    List<String> differences = context.fingerprint().differences(card.fingerprint());
    if (!differences.isEmpty()) {
      throw new TransferException(
          Fault.REFUSED, "the nodes differ in " + String.join(", ", differences));
    }
    return transfer.connect(card.transfer());
  }

  private void opened(Link open) {
    backoff = FIRST_BACKOFF;
    context.await(open.ending(), this::ended, this::ended);
    preparation =
        context.lenders().prepare(peer, () -> context.mailbox().execute(() -> show(open)));
    // Routers move streams the moment that a link shows, and cold code would prolong their pause.
    if (pinnedRole == Role.PREFILL) {
      show(open);
    }
  }

  private void show(Link open) {
    if (open.isOpen()) {
      history = history.opened(open);
    }
  }

  private void ended(TransferException cause) {
    gone = pinnedRole == Role.DECODE; // it lends only on its way out
    preparation.cancel();
    lastOpen = context.clock().instant();
    link = CompletableFuture.failedFuture(cause);
    fail(cause);
  }

  private void refused(TransferException cause) {
    if (!gone && !history.isFailedWith(cause)) {
      LOG.log(Level.WARNING, "No link to " + peer.id() + ": " + cause.getMessage());
    }
    lastTry = context.clock().instant();
    fail(cause);
    Duration doubled = backoff.multipliedBy(2);
    backoff = doubled.compareTo(MAX_BACKOFF) < 0 ? doubled : MAX_BACKOFF;
  }

  private void fail(TransferException cause) {
    history = history.failed(cause);
    nextTry = lastTry.plus(backoff);
  }
}
