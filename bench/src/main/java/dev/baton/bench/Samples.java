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
    return sorted[rank(percent, sorted.length) - 1];
  }

  /** How many of {@code count} values do not exceed that percentile. */
  public static int rank(int percent, int count) {
    return (int) Math.ceilDiv((long) percent * count, 100);
  }

  public double mean() {
    return Arrays.stream(sorted).average().orElseThrow();
  }
}
