package dev.baton.transfer.link;

import dev.baton.transfer.Rejection;
import dev.baton.transfer.TransferException;
import dev.baton.transfer.peer.Session;
import dev.baton.transfer.read.Carrier;
import dev.baton.transfer.read.Route;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Tries a process's carriers, fastest first, until one brings a probe's bytes. */
public record Negotiator(List<Carrier> carriers, Probe probe) {
  /**
   * Blocks while it tries the carriers from the first that is not yet rejected up to {@code
   * belowRank}.
   *
   * @param ending of the link; it stops a probe that waits, and no more are tried
   * @throws TransferException with the rejections, if none works
   */
  Choice choose(
      Session peer,
      List<Rejection> rejected,
      int belowRank,
      CompletableFuture<TransferException> ending) {
    List<Rejection> rejections = new ArrayList<>(rejected);
    while (rejections.size() < belowRank && !ending.isDone()) {
      Carrier carrier = carriers.get(rejections.size());
      try {
        return attempt(carrier, peer, List.copyOf(rejections), ending);
      } catch (RuntimeException e) {
        TransferException cause = TransferException.of(e);
        rejections.add(new Rejection(carrier.path(), cause.fault(), cause.getMessage()));
      }
    }
    throw new TransferException(rejections);
  }

  private Choice attempt(
      Carrier carrier,
      Session peer,
      List<Rejection> rejections,
      CompletableFuture<TransferException> ending) {
    carrier.checkAfter(rejections);
    Route route = carrier.open(peer);
    // Other links' probes wait for this one, so it must not outlast a peer that freezes.
    CompletableFuture<TransferException> watch = ending.copy();
    var _ = watch.thenAccept(route.reads()::close);
    try {
      double gbPerSecond = probe.verify(route.reads(), peer.greeting().probe());
      return new Choice(carrier.path(), route, gbPerSecond, rejections);
    } catch (RuntimeException e) {
      route.reads().close(TransferException.of(e));
      throw e;
    } finally {
      watch.cancel(false);
    }
  }
}
