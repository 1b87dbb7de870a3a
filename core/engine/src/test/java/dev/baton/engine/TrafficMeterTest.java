package dev.baton.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.baton.protocol.LatencyLimits;
import dev.baton.protocol.Traffic;
import dev.baton.protocol.Traffic.Rates;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class TrafficMeterTest {
  @Test
  void steadyTrafficGivesItsRatesHoweverItIsChunkedAndIdlenessFadesThem() {
    LatencyLimits limits = LatencyLimits.ofMillis(500.0, 20.0);
    Instant now = Instant.EPOCH;
    TrafficMeter meter = new TrafficMeter(now);
    for (int second = 0; second < 60; second++) {
      meter.prompt(200, 300 + second, 1200, limits);
      meter.prompt(300 + second, 1200, 1200, limits);
      meter.decoded(1500, limits);
      now = now.plusSeconds(1);
      meter.traffic(now, 50L * (second + 1));
    }

    Traffic steady = meter.traffic(now, 3000);
    assertThat(steady.limits()).isEqualTo(limits);
    assertThat(steady.rates().getFirst())
        .usingRecursiveComparison()
        .withEqualsForType((a, b) -> Math.abs(a / b - 1) < 1e-4, Double.class)
        .isEqualTo(new Rates(1, 1000, 1000 * 700, 1000 * 1000, 1, 1500, 50));

    Traffic later = meter.traffic(now.plusSeconds(20), 0);
    assertThat(later.rates().getFirst().backlogGrowth()).isNegative();
    assertThat(later.rates().getFirst().promptTokens()).isLessThan(10);
    assertThat(later.rates().getLast().promptTokens())
        .isCloseTo(steady.rates().getLast().promptTokens(), withinPercentage(10));
  }
}
