package dev.baton.bench.transfer;

import java.util.List;

/**
 * What a contender's reading process reports.
 *
 * @param carrier what moved the bytes or, if there are no results, why nothing did
 * @param results one for each {@link Workload}
 */
record Trial(String carrier, List<Result> results) {
  /**
   * Medians.
   *
   * @param copyGbPerSecond of one contiguous copy within the process, timed in turn with the reads
   */
  record Result(double gbPerSecond, double copyGbPerSecond, double prepareMillis) {}
}
