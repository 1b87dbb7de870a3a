package dev.baton.bench;

import java.util.Arrays;
import java.util.stream.DoubleStream;

/** Measurements of one quantity, of which there is at least one. */
public final class Samples {
  private final double[] sorted;

  public Samples(DoubleStream values) {
    sorted = values.sorted().toArray();
  }

  /** The least value that so many percent of them do not exceed. */
  public double percentile(int percent) {
    return sorted[(int) Math.ceilDiv((long) percent * sorted.length, 100) - 1];
  }

  public double mean() {
    return Arrays.stream(sorted).average().orElseThrow();
  }
}
