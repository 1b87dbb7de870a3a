package dev.baton.bench.load;

import dev.baton.bench.Samples;
import java.util.Arrays;
import java.util.stream.DoubleStream;

/** Of times in milliseconds. All are 0 if the count is. */
public record Percentiles(int count, double mean, double p50, double p90, double p99) {
  public static Percentiles of(DoubleStream millis) {
    double[] values = millis.toArray();
    if (values.length == 0) {
      return new Percentiles(0, 0, 0, 0, 0);
    }
    Samples samples = new Samples(Arrays.stream(values));
    return new Percentiles(
        values.length,
        samples.mean(),
        samples.percentile(50),
        samples.percentile(90),
        samples.percentile(99));
  }
}
