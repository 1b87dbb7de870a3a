package dev.baton.transfer.link;

import dev.baton.device.Buffer;
import dev.baton.transfer.Fault;
import dev.baton.transfer.Link;
import dev.baton.transfer.Rejection;
import dev.baton.transfer.Transfer;
import dev.baton.transfer.TransferException;
import dev.baton.transfer.TransferSettings;
import dev.baton.transfer.peer.Card;
import dev.baton.transfer.peer.Connections;
import dev.baton.transfer.peer.Heartbeats;
import dev.baton.transfer.peer.Session;
import dev.baton.transfer.read.Doorbell;
import dev.baton.transfer.read.Prefaulter;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.net.SocketTimeoutException;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * The thread of one link, from the first meeting to the end of its last copy. It drops to the next
 * path when one fails, and from time to time tries the faster ones again.
 */
public final class LinkKeeper implements Runnable {
  /** The wait between probes doubles, up to this many times its first length. */
  private static final int MAX_BACKOFF = 16;

  private static final System.Logger LOG = System.getLogger(Transfer.class.getName());

  private final Card card;
  private final TransferSettings settings;
  private final Buffer memory;
  private final Prefaulter prefaulter;
  private final Negotiator negotiator;
  private final SocketChannel lifeline = Connections.newChannel();
  private final CompletableFuture<Link> opened = new CompletableFuture<>();
  private final CompletableFuture<TransferException> ending = new CompletableFuture<>();
  private final Doorbell news = new Doorbell();
  private volatile CompletableFuture<Void> nextBeat = new CompletableFuture<>();

  public LinkKeeper(
      Card card,
      TransferSettings settings,
      Buffer memory,
      Prefaulter prefaulter,
      Negotiator negotiator) {
    this.card = card;
    this.settings = settings;
    this.memory = memory;
    this.prefaulter = prefaulter;
    this.negotiator = negotiator;
    var _ = ending.thenAccept(this::onEnd);
  }

  /** Closing it ends the link. */
  public SocketChannel lifeline() {
    return lifeline;
  }

  public CompletableFuture<Link> opened() {
    return opened;
  }

  @Override
  public void run() {
    Session peer;
    try {
      peer = new Session(lifeline, card, settings.encryption());
    } catch (IOException | RuntimeException e) {
      Fault fault = e instanceof SocketTimeoutException ? Fault.PEER_FROZEN : Fault.PEER_GONE;
      String cause = e.getMessage() == null ? "the connection was closed" : e.getMessage();
      ending.complete(new TransferException(fault, "cannot link to " + card + ": " + cause, e));
      return;
    }
    peer.start(
        "transfer-heartbeat",
        () ->
            ending.complete(
                Heartbeats.exchange(
                    peer.lifeline(), card.toString(), () -> nextBeat.complete(null))));
    try {
      keep(peer);
    } catch (RuntimeException | InterruptedException | Error e) {
      if (isPeerAlive()) {
        ending.complete(TransferException.of(e));
      }
    }
    peer.awaitThreads();
  }

  private void keep(Session peer) throws InterruptedException {
    Checksums checksums = settings.checksums() ? Checksums.open(peer, memory, ending) : null;
    Choice first = choose(peer, List.of(), negotiator.carriers().size());
    FailoverLink link =
        new FailoverLink(first, peer, memory.bytes(), prefaulter, checksums, ending);
    prefaulter.expect(0, 0);
    announce(peer, first);
    if (!opened.complete(link)) {
      link.close();
    }
    int backoff = 1;
    long reprobeAt = System.nanoTime() + settings.reprobe().toNanos();
    while (link.isOpen()) {
      Choice current = link.choice();
      TransferException failure = current.route().reads().failure();
      long left = reprobeAt - System.nanoTime();
      if (failure == null && left > 0) {
        news.await(Duration.ofNanos(left));
        continue;
      }
      if (failure != null && isPeerAlive()) {
        move(peer, link, fallBack(peer, current, failure));
        backoff = 1;
      } else if (failure == null && !current.avoidable().isEmpty()) {
        tryFaster(peer, link);
        backoff = Math.min(2 * backoff, MAX_BACKOFF);
      }
      reprobeAt = System.nanoTime() + backoff * settings.reprobe().toNanos();
    }
  }

  private Choice fallBack(Session peer, Choice failed, TransferException failure) {
    List<Rejection> rejected = new ArrayList<>(failed.rejections());
    String reason =
        "%s failed while serving (%s); it will be tried again"
            .formatted(failed.route().transport(), failure.getMessage());
    rejected.add(new Rejection(failed.path(), Fault.PATH_FAILED, reason));
    return choose(peer, rejected, negotiator.carriers().size());
  }

  private void tryFaster(Session peer, FailoverLink link) {
    try {
      move(peer, link, choose(peer, List.of(), link.choice().rank()));
    } catch (TransferException stillNone) {
      LOG.log(Level.DEBUG, "The link to " + card + " stays as it is: " + stillNone.getMessage());
    }
  }

  private Choice choose(Session peer, List<Rejection> rejected, int belowRank) {
    Choice choice = negotiator.choose(peer, rejected, belowRank, ending);
    choice.route().reads().onClose(_ -> news.ring());
    return choice;
  }

  private void move(Session peer, FailoverLink link, Choice choice) {
    announce(peer, choice);
    link.use(choice);
  }

  private void announce(Session peer, Choice choice) {
    String state =
        "The link to "
            + card
            + " is "
            + choice
            + (peer.lifeline().isEncrypted() ? ", with TLS" : "");
    if (choice.avoidable().isEmpty()) {
      LOG.log(Level.INFO, state);
    } else {
      LOG.log(Level.WARNING, state + ", which is slower. " + Rejection.explain(choice.avoidable()));
    }
  }

  /** A path may be the first to feel a peer's death, and must not take the blame for it. */
  private boolean isPeerAlive() {
    CompletableFuture<Void> beat = new CompletableFuture<>();
    nextBeat = beat;
    CompletableFuture.anyOf(beat, ending).join();
    return !ending.isDone();
  }

  private void onEnd(TransferException cause) {
    if (!opened.completeExceptionally(cause) && cause.fault() != Fault.CLOSED) {
      LOG.log(Level.WARNING, "The link to " + card + " has ended: " + cause.getMessage());
    }
    Connections.hangUp(lifeline);
    news.ring();
  }
}
