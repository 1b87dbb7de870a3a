package dev.baton.bench.sim;

import dev.baton.engine.backend.Slice;
import java.time.Duration;
import java.util.List;

/** How long things take on the simulated hardware. */
public interface Costs {
  Duration pass(List<Slice> batch);

  /**
   * The rate of reads between two nodes, each counted from 0 among those of its role. A draining
   * decode node stands for the prefill node.
   */
  double gbPerSecond(int prefillIndex, int decodeIndex);

  /** A control message's travel, one way. */
  default Duration message() {
    return Duration.ofNanos(100_000);
  }
}
