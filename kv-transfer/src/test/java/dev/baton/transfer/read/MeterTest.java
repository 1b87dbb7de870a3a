package dev.baton.transfer.read;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

/** The rate that a link reports. */
class MeterTest {
  private final Meter meter = new Meter();

  @Test
  void itAveragesReadsAndStartsAfreshAfterALongRest() {
    meter.began(0);
    meter.ended(90, 100);
    meter.began(1000);
    meter.ended(1010, 100);
    assertThat(meter.gbPerSecond()).isEqualTo(2);

    long later = Duration.ofMinutes(1).toNanos();
    meter.began(later);
    assertThat(meter.gbPerSecond()).isEqualTo(2);
    meter.ended(later + 10, 100);
    assertThat(meter.gbPerSecond()).isEqualTo(10);
  }
}
