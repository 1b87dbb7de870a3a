package dev.baton.transfer.link;

import dev.baton.transfer.Rejection;
import dev.baton.transfer.TransferException;
import dev.baton.transfer.peer.Session;
import dev.baton.transfer.read.Carrier;
import dev.baton.transfer.read.Route;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;

/** Tries a process's carriers, fastest first, until one brings a probe's bytes. */
public record Negotiator(List<Carrier> carriers, Probe probe) {
  /**
   * Blocks while it tries the carriers from the first that is not yet rejected up to {@code
   * belowRank}.
   *
   * @param wanted asked before each, so that a link that has ended tries no more
   * @throws TransferException with the rejections, if none works
   */
  Choice choose(Session peer, List<Rejection> rejected, int belowRank, BooleanSupplier wanted) {
    List<Rejection> rejections = new ArrayList<>(rejected);
    while (rejections.size() < belowRank && wanted.getAsBoolean()) {
      Carrier carrier = carriers.get(rejections.size());
      try {
        return attempt(carrier, peer, List.copyOf(rejections));
      } catch (RuntimeException e) {
        TransferException cause = TransferException.of(e);
        rejections.add(new Rejection(carrier.path(), cause.fault(), cause.getMessage()));
      }
    }
    throw new TransferException(rejections);
  }

  private Choice attempt(Carrier carrier, Session peer, List<Rejection> rejections) {
    synchronized (probe) {
      Route route = carrier.open(peer);
      try {
        return new Choice(
            carrier.path(),
            route,
            probe.verify(route.reads(), peer.greeting().probe()),
            rejections);
      } catch (RuntimeException e) {
        route.reads().close(TransferException.of(e));
        throw e;
      }
    }
  }
}
