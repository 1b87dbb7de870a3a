package dev.baton.engine.backend;

import java.util.Arrays;
import java.util.stream.IntStream;

/** What a row of logits means, worked out plainly and in doubles. */
public final class Logits {
  private Logits() {}

  public static double[] logSoftmax(float[] logits) {
    double[] values = widened(logits);
    double greatest = Arrays.stream(values).max().orElseThrow();
    double total = Arrays.stream(values).map(value -> Math.exp(value - greatest)).sum();
    double normalizer = greatest + Math.log(total);
    return Arrays.stream(values).map(value -> value - normalizer).toArray();
  }

  /** The greatest difference in log-probability. It is NaN if any logit is. */
  public static double distance(float[] first, float[] second) {
    double[] a = logSoftmax(first);
    double[] b = logSoftmax(second);
    return IntStream.range(0, a.length)
        .mapToDouble(id -> Math.abs(a[id] - b[id]))
        .max()
        .orElseThrow();
  }

  public static int likeliest(float[] logits) {
    return IntStream.range(0, logits.length)
        .reduce((a, b) -> logits[b] > logits[a] ? b : a)
        .orElseThrow();
  }

  /** Each token's chance under a draw at a temperature above 0, found by sorting. */
  public static double[] chances(float[] logits, SamplingParams draw) {
    double greatest = logits[likeliest(logits)];
    double[] weights =
        Arrays.stream(widened(logits))
            .map(logit -> Math.exp((logit - greatest) / draw.temperature()))
            .toArray();
    double[] heaviestFirst = Arrays.stream(weights).map(w -> -w).sorted().map(w -> -w).toArray();
    weights = atLeast(weights, draw.minP());
    if (draw.topK() > 0 && draw.topK() < weights.length) {
      weights = atLeast(weights, heaviestFirst[draw.topK() - 1]);
    }
    if (draw.topP() < 1) {
      double missing = draw.topP() * Arrays.stream(weights).sum();
      int last = 0;
      while (missing > heaviestFirst[last]) {
        missing -= heaviestFirst[last++];
      }
      weights = atLeast(weights, heaviestFirst[last]);
    }
    double total = Arrays.stream(weights).sum();
    return Arrays.stream(weights).map(weight -> weight / total).toArray();
  }

  private static double[] atLeast(double[] weights, double floor) {
    return Arrays.stream(weights).map(weight -> weight >= floor ? weight : 0).toArray();
  }

  private static double[] widened(float[] logits) {
    return IntStream.range(0, logits.length).mapToDouble(id -> logits[id]).toArray();
  }
}
