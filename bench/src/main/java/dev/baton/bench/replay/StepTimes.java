package dev.baton.bench.replay;

import dev.baton.bench.sim.Costs;
import dev.baton.engine.backend.Slice;
import java.time.Duration;
import java.util.List;

/** Llama-3.1-8B in bf16 on an H200, from times that PyTorch took for each part of a pass. */
final class StepTimes implements Costs {
  static final int KV_BYTES_PER_TOKEN = 128 << 10;

  // The matrix products of a pass of so many tokens. Between the points, time is linear.
  private static final int[] TOKENS = {1, 32, 128, 4096};
  private static final double[] MILLIS = {4.00, 4.16, 4.60, 85.2};

  /** For each pair of a query and a key: cuDNN takes 107 ms for a prompt of 16,384 tokens. */
  private static final double ATTENTION_NANOS = 107e6 / (16_384.0 * 16_384 / 2);

  /** A copy on the card. However few its queries, attention reads all the sequence's KV. */
  private static final double MEMORY_GB_PER_SECOND = 1967;

  /** A copy between the card and pinned host memory. */
  private static final double LINK_GB_PER_SECOND = 55;

  @Override
  public Duration pass(List<Slice> batch) {
    int tokens = 0;
    double nanos = 0;
    for (Slice slice : batch) {
      tokens += slice.length();
      double pairs = slice.length() * ((double) slice.from() + slice.to()) / 2;
      double reading = (double) slice.to() * KV_BYTES_PER_TOKEN / MEMORY_GB_PER_SECOND;
      nanos += Math.max(pairs * ATTENTION_NANOS, reading);
    }
    return Duration.ofNanos(Math.round(nanos + productMillis(tokens) * 1e6));
  }

  @Override
  public double gbPerSecond(int prefillIndex, int decodeIndex) {
    return LINK_GB_PER_SECOND;
  }

  private static double productMillis(int tokens) {
    int upper = 1;
    while (upper < TOKENS.length - 1 && TOKENS[upper] < tokens) {
      upper++;
    }
    double slope = (MILLIS[upper] - MILLIS[upper - 1]) / (TOKENS[upper] - TOKENS[upper - 1]);
    return MILLIS[upper - 1] + slope * (tokens - TOKENS[upper - 1]);
  }
}
