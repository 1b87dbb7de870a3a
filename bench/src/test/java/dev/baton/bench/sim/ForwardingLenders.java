package dev.baton.bench.sim;

import dev.baton.handoff.Cancellable;
import dev.baton.handoff.Outlet;
import dev.baton.handoff.pull.Lenders;
import dev.baton.protocol.Peer;
import dev.baton.protocol.lease.Commit;
import dev.baton.protocol.lease.LeaseId;
import dev.baton.protocol.lease.LendEvent;
import dev.baton.protocol.lease.LendOrder;
import dev.baton.protocol.lease.LenderCard;
import java.util.concurrent.CompletableFuture;

/** Passes every call on, for subclasses that change one. */
class ForwardingLenders implements Lenders {
  private final Lenders real;

  ForwardingLenders(Lenders real) {
    this.real = real;
  }

  @Override
  public CompletableFuture<LenderCard> card(Peer lender) {
    return real.card(lender);
  }

  @Override
  public Cancellable lend(Peer lender, LendOrder order, Outlet<LendEvent> events) {
    return real.lend(lender, order, events);
  }

  @Override
  public CompletableFuture<Boolean> renew(Peer lender, LeaseId lease) {
    return real.renew(lender, lease);
  }

  @Override
  public CompletableFuture<Commit> commit(Peer lender, LeaseId lease) {
    return real.commit(lender, lease);
  }

  @Override
  public Cancellable prepare(Peer lender, Runnable done) {
    return real.prepare(lender, done);
  }
}
