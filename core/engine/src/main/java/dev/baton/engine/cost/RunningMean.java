package dev.baton.engine.cost;

/** A weighted mean that forgets all but about the last {@code maxWeight}. It starts at 0. */
final class RunningMean {
  private final long maxWeight;
  private long weight;
  private double value;

  RunningMean(long maxWeight) {
    this.maxWeight = maxWeight;
  }

  void add(double sample, long sampleWeight) {
    weight = Math.min(maxWeight, weight + sampleWeight);
    value += (sample - value) * sampleWeight / weight;
  }

  double value() {
    return value;
  }
}
