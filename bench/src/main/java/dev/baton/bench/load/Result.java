package dev.baton.bench.load;

import dev.baton.bench.Samples;
import java.util.Arrays;

/** What became of one request. */
public sealed interface Result {
  /**
   * It was answered to the end.
   *
   * @param ttftMillis from when it was due to arrive
   * @param gapsMillis between each token and the next
   */
  record Answered(double ttftMillis, double[] gapsMillis) implements Result {
    /** With one token, 0. */
    public double p99GapMillis() {
      return gapsMillis.length == 0
          ? 0
          : new Samples(Arrays.stream(gapsMillis)).percentile(Limits.GAP_PERCENTILE);
    }
  }

  /** It was refused, broke off or timed out. Equal causes are counted together. */
  record Failed(String cause) implements Result {}
}
