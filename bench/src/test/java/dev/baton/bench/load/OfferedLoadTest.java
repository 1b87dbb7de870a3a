package dev.baton.bench.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class OfferedLoadTest {
  private static final Mix MIX = new Mix(List.of(new Mix.Kind(1, 0, 100, 10)), 0.5);

  @Test
  void aWarmUpAddsRequestsThatDoNotCountAndFillNoCacheForThoseThatDo() {
    Load load = MIX.draw(20, 0);

    OfferedLoad offered = OfferedLoad.after(Duration.ofSeconds(30), load, 5);

    assertThat(offered.load().requests()).hasSize(170).map(Request::spans).doesNotHaveDuplicates();
    assertThat(offered.counted())
        .map(Request::inputTokens)
        .isEqualTo(load.requests().stream().map(Request::inputTokens).toList());
  }

  @Test
  void aShortLoadIsRepeatedAtItsRateUntilItLasts() {
    OfferedLoad offered = OfferedLoad.lasting(Duration.ofSeconds(60), MIX.draw(20, 0), 10);

    assertThat(offered.load().rate()).isCloseTo(10, within(1e-6));
    assertThat(offered.load().requests()).hasSize(600);
    assertThat(offered.counted()).hasSizeBetween(390, 410);
  }

  @Test
  void aHigherRateTakesMoreOfATrace() {
    Load trace = MIX.draw(5000, 0);

    assertThat(OfferedLoad.sustained(trace, 1).load().requests()).hasSize(3000);
    assertThat(OfferedLoad.sustained(trace, 50).load().requests()).hasSize(4500);
  }
}
