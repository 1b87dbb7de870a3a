package dev.baton.engine;

import dev.baton.protocol.LatencyLimits;
import dev.baton.protocol.cost.StepTimes;
import java.util.Collection;

/**
 * What a step's streams ask for. Those whose gap limit is under a step with no prompt do not count.
 *
 * @param gapMillis the tightest limit; infinite if none counts
 * @param isDefault whether that is the default, and not one that the user has set
 * @param hopeful how many may yet meet their limit
 * @param fragile how many of those would miss it by one more long gap
 */
record StreamLimits(double gapMillis, boolean isDefault, int hopeful, int fragile) {
  static StreamLimits of(Collection<Sequence> streams, StepTimes times, double decodingMillis) {
    double byDefault = LatencyLimits.DEFAULT.gapMillis(times);
    double tightest = Double.POSITIVE_INFINITY;
    boolean isDefault = true;
    int hopeful = 0;
    int fragile = 0;
    for (Sequence stream : streams) {
      LatencyLimits limits = stream.origin().limits();
      double millis = limits.gap() == null ? byDefault : limits.gapMillis(times);
      if (millis >= decodingMillis) {
        if (millis < tightest) {
          tightest = millis;
          isDefault = limits.gap() == null;
        }
        if (!stream.longGaps().hasMissedLimit(stream.generated())) {
          hopeful++;
          fragile += stream.longGaps().canSpareOne(stream.generated()) ? 0 : 1;
        }
      }
    }
    return new StreamLimits(tightest, isDefault, hopeful, fragile);
  }
}
