package dev.baton.routing.roles;

import java.time.Duration;

/**
 * Slows a router that steers against one that cannot reach the decode nodes, which takes over again
 * each time that its takeover is undone.
 */
final class Backoff {

  /** After the second takeover. Each further one doubles it. */
  private static final Duration FIRST = Duration.ofSeconds(15);

  private static final Duration MAX = Duration.ofMinutes(10);

  /** A router that needs a prefill node serves nothing while it waits. */
  private static final Duration MAX_IN_OUTAGE = Duration.ofSeconds(10);

  /** Takeovers so far apart have nothing to do with each other. */
  private static final Duration MEMORY = MAX.multipliedBy(2);

  private boolean overruled;
  private long overruledNanos;
  private long waitNanos;

  void overruled(long nowNanos) {
    boolean again = overruled && nowNanos - overruledNanos < MEMORY.toNanos();
    waitNanos = again ? Math.clamp(2 * waitNanos, FIRST.toNanos(), MAX.toNanos()) : 0;
    overruled = true;
    overruledNanos = nowNanos;
  }

  /** This router has seen a node come or go, which explains a takeover. */
  void reset() {
    overruled = false;
  }

  boolean holds(boolean inOutage, long nowNanos) {
    return overruled
        && nowNanos - overruledNanos
            < Math.min(waitNanos, (inOutage ? MAX_IN_OUTAGE : MAX).toNanos());
  }
}
