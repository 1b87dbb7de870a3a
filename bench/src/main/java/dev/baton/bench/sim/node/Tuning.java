package dev.baton.bench.sim.node;

import dev.baton.bench.sim.Fleet;
import dev.baton.handoff.service.NodeLimits;
import java.time.Duration;

/**
 * What simulated nodes are set to, beyond their size.
 *
 * @param tick how late an idle thread may notice a deadline
 */
public record Tuning(int vocabulary, NodeLimits limits, Duration tick, Seams seams) {
  /** With no faults the only deadline that matters is a lease's renewal. */
  public static final Tuning REPLAY =
      new Tuning(Fleet.VOCABULARY, NodeLimits.DEFAULT, Duration.ofSeconds(1), Seams.NONE);
}
