package dev.baton.bench.drain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArrivalsTest {
  private static final long MS = 1_000_000;

  @Test
  void aGapCountsInFullInTheWindowWhereItEnds() {
    Arrivals arrivals = new Arrivals(Stream.of());
    LongStream.of(0, 10, 30, 330, 340).forEach(time -> arrivals.add("data: {}", time * MS));

    assertThat(arrivals.longestGap(0, 100 * MS)).isEqualTo(20);
    assertThat(arrivals.longestGap(100 * MS, 400 * MS)).isEqualTo(300);
  }

  @Test
  void anAnswerThatHasEndedGivesNoFigure() {
    Arrivals arrivals = new Arrivals(Stream.of("data: {\"error\": \"no node\"}", ""));
    arrivals.read();

    assertThatIllegalStateException()
        .isThrownBy(() -> arrivals.countSince(0))
        .withMessageContaining("no node");
  }
}
