package dev.baton.bench.serve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.bench.load.Goodput;
import dev.baton.bench.load.Limits;
import dev.baton.bench.load.Percentiles;
import dev.baton.bench.load.Request;
import dev.baton.bench.load.Result;
import dev.baton.bench.load.Summary;
import dev.baton.bench.plot.Sweep;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FindingsTest {
  private static final Limits LIMITS = new Limits(1000, 1000);

  @Test
  void derivedLimitsAreExactlyThoseShownSoTheyCanBeGivenAgain() {
    Limits limits = new Unloaded(64, 246.8913, 20.0456).limits();

    assertThat(limits).isEqualTo(new Limits(1234.5, 60.1));
    assertThat(limits.describe()).contains(" 1234.5 ms", " 60.1 ms");
  }

  @Test
  void tokensThatComeInBurstsGiveNoLimit() {
    assertThatThrownBy(() -> new Unloaded(64, 250, 0.02).limits())
        .hasMessageContainingAll("bursts", "--gap-limit");
  }

  @Test
  void goodputFromARunThatEndsBeforeQueuesGrowIsDoubted() {
    assertThat(new Findings(tenRequestsOfASecond("", 2)).notes()).isEmpty();
    assertThat(new Findings(tenRequestsOfASecond("", 4)).notes())
        .singleElement()
        .asString()
        .contains("before queues settle", "--num-prompts 40");
  }

  @Test
  void theFirstGapIsOfTheAnswersThatHaveOne() {
    Request request = new Request(Duration.ZERO, List.of(new Request.Span(0, 4)), 3);
    List<Exchange.Ended> ended =
        Stream.of(
                new Result.Answered(1, new double[] {70, 5}),
                new Result.Answered(1, new double[0]),
                new Result.Failed("busy"))
            .map(result -> new Exchange.Ended(request, result, null, 0))
            .toList();

    assertThat(Run.of(1, 3, ended, LIMITS, 1).firstGapMillis())
        .isEqualTo(new Percentiles(1, 70, 70, 70, 70));
  }

  @Test
  void resultsOfOneLabelNameEachOfTheirLoadsOnce() {
    Measurement small = tenRequestsOfASecond("20 requests", 1);

    assertThat(tenRequestsOfASecond("120 requests", 2).plus(small).plus(small).load())
        .isEqualTo("120 requests; 20 requests");
  }

  @Test
  void aRunWithNoAnswerHasNoPointAmongTheLatencies() {
    Summary refused = Summary.of(1, List.of(new Result.Failed("busy")), LIMITS);

    assertThat(Sweep.svg("", List.of(new Sweep("a", List.of(refused))), LIMITS))
        .containsOnlyOnce("<circle");
  }

  private static Measurement tenRequestsOfASecond(String load, double rate) {
    Request request = new Request(Duration.ZERO, List.of(new Request.Span(0, 4)), 2);
    Exchange.Ended ended =
        new Exchange.Ended(
            request, new Result.Answered(500, new double[] {500}), new Reply.Usage(4, 0, 2), 0);
    return new Measurement(
            "a", List.of(), "m", load, null, LIMITS, Goodput.of(List.of()), List.of())
        .plus(List.of(Run.of(rate, 10, Collections.nCopies(10, ended), LIMITS, 1)));
  }
}
