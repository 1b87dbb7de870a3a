package dev.baton.protocol.cost;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.baton.protocol.LatencyLimits;
import dev.baton.protocol.Origin;
import dev.baton.protocol.Wire;
import dev.baton.protocol.cost.Curve.Point;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StepTimesTest {
  /** Tiles of 128 rows, of which the third is slower than the fourth. */
  private static final Curve STAIRS =
      new Curve(
          List.of(
              new Point(1, 4),
              new Point(128, 4),
              new Point(129, 7),
              new Point(256, 7.5),
              new Point(257, 15),
              new Point(384, 15),
              new Point(385, 12),
              new Point(512, 12),
              new Point(513, 30),
              new Point(1024, 30)));

  private static final StepTimes TIMES =
      new StepTimes(STAIRS, STAIRS, Curve.line(10_000, 1), Curve.line(1, 0));

  @ParameterizedTest
  @CsvSource({
    "3.9, 4096, 0", // not even the streams fit
    "7.2, 4096, 120", // a few rows into a further tile are not worth it
    "7.6, 4096, 248",
    "13, 600, 504", // beyond a size that does not fit
    "13, 300, 248",
    "7.2, 130, 130" // the end of a prompt is never cut
  })
  void theBestChunkEndsWithATile(double limit, int most, int chunk) {
    assertThat(TIMES.bestChunk(8, 8, 0, most, limit)).isEqualTo(chunk);
  }

  @Test
  void aChunkReadsItsWholeContextHoweverShortItIs() {
    assertThat(TIMES.stepMillis(8, 0, 1, 99_999)).isCloseTo(14, within(1e-9));
    assertThat(TIMES.bestChunk(8, 0, 100_000, 4096, 13)).isZero();
  }

  @Test
  void defaultLimitsFollowFromTheStepTimes() {
    assertThat(LatencyLimits.DEFAULT.gapMillis(TIMES)).isEqualTo(12);
    assertThat(LatencyLimits.DEFAULT.ttftMillis(TIMES, 100)).isEqualTo(1000);
    assertThat(LatencyLimits.DEFAULT.ttftMillis(TIMES, 10_240))
        .isCloseTo(5 * (300 + 1.024), within(1e-9));
    assertThat(LatencyLimits.ofMillis(500.0, 7.5).gapMillis(TIMES)).isEqualTo(7.5);
    assertThatThrownBy(() -> LatencyLimits.ofMillis(null, 0.0)).hasMessageContaining("above 0");
  }

  @Test
  void stepTimesAndLimitsCrossTheWire() {
    Origin origin = new Origin("a", 0, LatencyLimits.ofMillis(null, 7.5));

    assertThat(Wire.JSON.readValue(Wire.JSON.writeValueAsString(TIMES), StepTimes.class))
        .isEqualTo(TIMES);
    assertThat(Wire.JSON.readValue(Wire.JSON.writeValueAsString(origin), Origin.class))
        .isEqualTo(origin);
  }
}
