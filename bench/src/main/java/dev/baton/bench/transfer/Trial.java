package dev.baton.bench.transfer;

import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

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

  /** For each workload, the round with the median rate. A round that failed stands for all. */
  static Trial median(List<Trial> rounds) {
    return rounds.stream()
        .filter(round -> round.results().isEmpty())
        .findFirst()
        .orElseGet(() ->
            new Trial(
                rounds.getFirst().carrier(),
                IntStream.range(0, Workload.values().length)
                    .mapToObj(i -> median(rounds, i))
                    .toList()));
  }

  private static Result median(List<Trial> rounds, int workload) {
    return rounds.stream()
        .map(round -> round.results().get(workload))
        .sorted(Comparator.comparingDouble(Result::gbPerSecond))
        .toList()
        .get(rounds.size() / 2);
  }
}
