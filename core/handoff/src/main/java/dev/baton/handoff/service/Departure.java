package dev.baton.handoff.service;

import dev.baton.handoff.NodeHealth;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Decides when a node's process should end. The hand-off thread owns it. */
final class Departure {
  /**
   * A node that is done stays so long, for its last messages to arrive and for routers, which poll
   * once a second, to see why it goes.
   */
  static final Duration LINGER = Duration.ofSeconds(1);

  private final NodeHealth health;
  private final Duration drainLimit;
  private final CompletableFuture<Exit> exit = new CompletableFuture<>();
  private @Nullable Instant drainBegan;
  private @Nullable Instant doneSince;

  Departure(NodeHealth health, Duration drainLimit) {
    this.health = health;
    this.drainLimit = drainLimit;
  }

  /** Tells whether the drain is new. */
  boolean beginDrain(Instant now) {
    boolean first = drainBegan == null;
    if (first) {
      drainBegan = now;
    }
    return first;
  }

  void advance(Instant now, boolean idle) {
    if (drainBegan != null && !idle && now.isAfter(drainBegan.plus(drainLimit))) {
      health.stop("the node's drain has reached --drain-timeout");
    }
    boolean failed = health.isBeyondRecovery();
    if (!failed && !(drainBegan != null && idle)) {
      doneSince = null;
    } else if (doneSince == null) {
      doneSince = now;
    } else if (!now.isBefore(doneSince.plus(LINGER))) {
      exit.complete(failed ? Exit.FAILED : Exit.DRAINED);
    }
  }

  CompletableFuture<Exit> exit() {
    return exit;
  }
}
