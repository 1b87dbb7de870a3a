package dev.baton.routing.failover;

import dev.baton.protocol.GenerationEvent.Failed;
import dev.baton.protocol.Origin;
import dev.baton.routing.Refusal;
import dev.baton.routing.index.PromptHashes;
import dev.baton.routing.placement.Demand;
import java.util.Optional;

/** What routing must know of a choice's past to place its next attempt. */
public sealed interface Ledger permits AttemptLedger, RelayLedger {
  /** Why no further attempt is allowed or could help. Empty if one may be made. */
  Optional<Refusal> refusal();

  Demand demand(Origin origin, PromptHashes prompt);

  Optional<Failed> lastFailure();

  /** Whether to give up on a node that may only be slow. */
  boolean canAffordToLeave();

  /** Whether a draining node should still have the KV of all accepted tokens parked. */
  default boolean isParked() {
    return false;
  }

  /** Whether the answer's last token has been accepted. */
  default boolean isFinished() {
    return false;
  }
}
