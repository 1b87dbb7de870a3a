package dev.baton.bench.sim;

import dev.baton.engine.backend.Slice;
import java.time.Duration;
import java.util.List;

/** A pass takes 10 ms and 1 ms for each token, and links carry 1 GB/s. */
record PlainCosts(Duration message) implements Costs {
  @Override
  public Duration pass(List<Slice> batch) {
    return Duration.ofMillis(10 + batch.stream().mapToInt(Slice::length).sum());
  }

  @Override
  public double gbPerSecond(int prefillIndex, int decodeIndex) {
    return 1;
  }
}
