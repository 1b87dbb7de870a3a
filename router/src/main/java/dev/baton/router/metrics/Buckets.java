package dev.baton.router.metrics;

import java.util.Arrays;
import java.util.stream.DoubleStream;

/** The histograms' upper bounds, in seconds or tokens. A query may name one, so none is removed. */
final class Buckets {
  /** From a GPU's decode step to a long prompt on a CPU. */
  static final double[] LATENCY = {
    0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120, 600
  };

  /** Where a GPU's gaps lie. From 2 to 20 ms, a bound is at most a quarter above the last. */
  private static final double[] STEPS = {
    0.002, 0.0025, 0.003, 0.0035, 0.004, 0.005, 0.006, 0.007, 0.008, 0.01, 0.012, 0.014, 0.017,
    0.02, 0.03, 0.04, 0.075
  };

  static final double[] GAP = withSteps(LATENCY);

  // vLLM's own, so that its servers' histograms and these can be added up.
  static final double[] VLLM_FIRST_TOKEN = {
    0.001, 0.005, 0.01, 0.02, 0.04, 0.06, 0.08, 0.1, 0.25, 0.5, 0.75, 1, 2.5, 5, 7.5, 10, 20, 40,
    80, 160, 640, 2560
  };
  static final double[] VLLM_GAP =
      withSteps(
          0.01, 0.025, 0.05, 0.075, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.75, 1, 2.5, 5, 7.5, 10, 20, 40,
          80);
  static final double[] VLLM_REQUEST = {
    0.3, 0.5, 0.8, 1, 1.5, 2, 2.5, 5, 10, 15, 20, 30, 40, 50, 60, 120, 240, 480, 960, 1920, 7680
  };
  static final double[] VLLM_CHOICES = {1, 2, 5, 10, 20};
  static final double[] VLLM_TOKENS =
      DoubleStream.iterate(1, tens -> tens < 1e6, tens -> tens * 10)
          .flatMap(tens -> DoubleStream.of(tens, 2 * tens, 5 * tens))
          .toArray();

  private Buckets() {}

  private static double[] withSteps(double... bounds) {
    return DoubleStream.concat(Arrays.stream(bounds), Arrays.stream(STEPS))
        .distinct()
        .sorted()
        .toArray();
  }
}
