package dev.baton.router.latency;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.protocol.LatencyLimits;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class LatencyJudgeTest {
  private static final long MILLI = 1_000_000;
  private static final ResolvedLimits LIMITS = new ResolvedLimits(500, 20);

  private final LatencyJudge judge = new LatencyJudge();

  @Test
  void countingLongGapsEqualsSortingThemForTheirPercentile() {
    Random random = new Random(1);
    for (int count = 1; count <= 450; count++) {
      long[] gaps = random.longs(count, 0, 20_200_000).toArray();
      LatencyJudge each = new LatencyJudge();
      Arrays.stream(gaps).forEach(gap -> each.gap(gap, LIMITS));

      Arrays.sort(gaps);
      long p99 = gaps[Math.ceilDiv(99 * count, 100) - 1];
      assertThat(each.verdict()).isEqualTo(p99 <= 20 * MILLI ? Missed.NONE : Missed.GAP);
    }
  }

  @Test
  void onlyTheEarliestChoiceHasTheRequestsFirstToken() {
    judge.firstToken(500 * MILLI, LIMITS);
    judge.firstToken(900 * MILLI, LIMITS);
    judge.gap(20 * MILLI, LIMITS);

    assertThat(judge.verdict()).isEqualTo(Missed.NONE);
  }

  @Test
  void theVerdictNamesEachLimitThatWasMissed() {
    judge.firstToken(500 * MILLI + 1, LIMITS);
    assertThat(judge.verdict()).isEqualTo(Missed.TTFT);
    judge.gap(20 * MILLI + 1, LIMITS);
    assertThat(judge.verdict()).isEqualTo(Missed.BOTH);
  }

  @Test
  void aWholeAnswerMayTakeAsLongAsAStreamAtBothLimits() {
    judge.whole(700 * MILLI, 11, LIMITS);
    assertThat(judge.verdict()).isEqualTo(Missed.NONE);
    judge.whole(700 * MILLI, 10, LIMITS);
    assertThat(judge.verdict()).isEqualTo(Missed.TOTAL);
  }

  @Test
  void aLimitThatIsNeitherGivenNorDerivedCannotBeMissed() {
    ResolvedLimits onlyTtft = ResolvedLimits.of(LatencyLimits.ofMillis(500.0, null), null, 9);
    judge.gap(Long.MAX_VALUE, onlyTtft);
    judge.whole(Long.MAX_VALUE, 2, onlyTtft);
    assertThat(judge.verdict()).isEqualTo(Missed.NONE);
    judge.whole(501 * MILLI, 1, onlyTtft);
    assertThat(judge.verdict()).isEqualTo(Missed.TOTAL);
  }
}
