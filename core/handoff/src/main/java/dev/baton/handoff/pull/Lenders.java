package dev.baton.handoff.pull;

import dev.baton.handoff.Cancellable;
import dev.baton.handoff.Outlet;
import dev.baton.protocol.Peer;
import dev.baton.protocol.lease.Commit;
import dev.baton.protocol.lease.LeaseId;
import dev.baton.protocol.lease.LendEvent;
import dev.baton.protocol.lease.LendOrder;
import dev.baton.protocol.lease.LenderCard;
import java.util.concurrent.CompletableFuture;

/** Calls to lenders. None blocks, and each future completes within a deadline. */
public interface Lenders {
  CompletableFuture<LenderCard> card(Peer lender);

  /** Closes {@code events} when the stream ends, for whatever reason. */
  Cancellable lend(Peer lender, LendOrder order, Outlet<LendEvent> events);

  CompletableFuture<Boolean> renew(Peer lender, LeaseId lease);

  CompletableFuture<Commit> commit(Peer lender, LeaseId lease);

  /**
   * Opens and warms up what a hand-off goes through, and keeps it open until cancelled.
   *
   * @param done run within a deadline, once the warm-up has ended for whatever reason
   */
  Cancellable prepare(Peer lender, Runnable done);
}
