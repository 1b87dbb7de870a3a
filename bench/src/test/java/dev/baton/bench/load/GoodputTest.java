package dev.baton.bench.load;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GoodputTest {
  private static final Limits LIMITS = new Limits(100, 10);
  private static final Result GOOD = new Result.Answered(100, new double[] {10});
  private static final Result REFUSED = new Result.Failed("busy");

  @Test
  void aRequestCountsOnlyIfItIsAnsweredWithinBothLimits() {
    double[] oneSlowInAHundred =
        IntStream.range(0, 100).mapToDouble(i -> i == 0 ? 500 : 1).toArray();
    List<Result> results =
        List.of(
            GOOD,
            new Result.Answered(1, oneSlowInAHundred),
            new Result.Answered(101, new double[0]),
            new Result.Answered(2, new double[] {1, 11}),
            REFUSED,
            REFUSED);
    Summary summary = Summary.of(1, results, LIMITS);
    assertThat(List.of(summary.met(), summary.slowFirstToken(), summary.slowGaps()))
        .containsExactly(2, 1, 1);
    assertThat(summary.failures()).isEqualTo(Map.of("busy", 2));
    assertThat(summary.ttftMillis()).isEqualTo(new Percentiles(4, 51, 2, 101, 101));
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.2, 1, 3.3, 40})
  void aSearchBracketsTheHighestRateThatPasses(double capacity) {
    Goodput goodput = Goodput.of(Goodput.search(1, 20, rate -> run(rate, capacity)));
    assertThat(goodput.rate()).isBetween(capacity / 1.05, capacity);
    assertThat(goodput.missedAt())
        .isGreaterThan(capacity)
        .isLessThanOrEqualTo(goodput.rate() * 1.05);
  }

  @Test
  void aSearchThatEndsWithoutABracketSaysThatItHasOnlyABound() {
    assertThat(Goodput.of(Goodput.search(1, 3, rate -> run(rate, 100))).describe())
        .startsWith("at least 4 requests/s");
    assertThat(Goodput.of(Goodput.search(1, 20, rate -> run(rate, 0))).describe())
        .startsWith("below 0.125 requests/s");
  }

  /** Nine in ten pass up to the capacity, and eight above it. */
  private static Summary run(double rate, double capacity) {
    int good = rate <= capacity ? 9 : 8;
    return Summary.of(
        rate, IntStream.range(0, 10).mapToObj(i -> i < good ? GOOD : REFUSED).toList(), LIMITS);
  }
}
