package dev.baton.protocol.lease;

import dev.baton.protocol.AttemptId;

/** The routes that a lender offers to decode nodes. Both kinds of node lend. */
public final class LeaseRoutes {
  /** GET: a {@link LenderCard}. */
  public static final String CARD = "/node/card";

  /** POST a {@link LendOrder}: a stream of {@link LendEvent}. Closing it voids the lease. */
  public static final String LEND = "/node/lend";

  /** POST a {@link LeaseId}: whether the lease still held, in which case it has been extended. */
  public static final String RENEW = "/node/renew";

  /**
   * A WebSocket: each {@link LeaseId} gets its {@link Commit}, in order. The lease is over either
   * way.
   */
  public static final String COMMIT = "/node/commit";

  /** GET: a stream of {@link LendEvent} that belong to no lease. */
  public static final String REHEARSE = "/node/rehearse";

  /** What a rehearsal's messages are about. A lender is expected to refuse an order for it. */
  public static final AttemptId REHEARSAL = new AttemptId("rehearsal", 0);

  private LeaseRoutes() {}
}
