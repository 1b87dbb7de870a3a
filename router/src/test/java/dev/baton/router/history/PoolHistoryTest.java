package dev.baton.router.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.protocol.BlockCounts;
import dev.baton.protocol.Role;
import dev.baton.router.history.Latencies.Quantiles;
import dev.baton.router.latency.Missed;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class PoolHistoryTest {
  private static final long MS = 1_000_000;

  private final PoolHistory history = new PoolHistory();

  @Test
  void oneRequestIsItsOwnMedianAndP95ForTenSeconds() {
    sample(0);
    history.firstToken(10_300 * MS);

    assertThat(sample(1).firstToken()).isEqualTo(new Quantiles(10_300, 10_300));
    assertThat(sample(10).firstToken()).isEqualTo(new Quantiles(10_300, 10_300));
    assertThat(sample(11).firstToken()).isNull();
  }

  @Test
  void quantilesAreValuesThatWereSeenInTheWindow() {
    history.tokenGap(9000 * MS);
    sample(0);
    LongStream.rangeClosed(1, 40).forEach(ms -> history.tokenGap((41 - ms) * MS));

    assertThat(sample(1).gap()).isEqualTo(new Quantiles(20, 38));
  }

  @Test
  void theLatestGapsStandForAWindowThatHasTooMany() {
    sample(0);
    LongStream.range(0, 3 * Latencies.MAX_KEPT + 7).forEach(_ -> history.tokenGap(50 * MS));
    LongStream.range(0, Latencies.MAX_KEPT).forEach(_ -> history.tokenGap(2 * MS));

    assertThat(sample(1).gap()).isEqualTo(new Quantiles(2, 2));
  }

  @Test
  void throughputLeavesOutThePastOfANodeThatJoinsOrRestartsAndWhatIsOverTenSecondsOld() {
    assertThat(sample(0, node("stays", 100), node("dies", 9000)).generatedPerSecond()).isNull();
    NodeSample[] after = {node("stays", 160), node("restarted", 0), node("joins", 7000)};

    assertThat(sample(2, after).generatedPerSecond()).isEqualTo(30);
    assertThat(sample(12, after).generatedPerSecond()).isZero();
  }

  @Test
  void kvUseCountsHeldAndQuarantinedBlocksAndNoAbsentRole() {
    Point point = sample(0, node("a", 0));

    assertThat(point.decodeKvUse()).isEqualTo(0.25);
    assertThat(point.prefillKvUse()).isNull();
  }

  @Test
  void theJudgedRequestsAreThoseOfTheLastMinute() {
    sample(0);
    history.judged(Missed.ERROR);
    sample(10);
    List.of(Missed.NONE, Missed.GAP, Missed.NONE).forEach(history::judged);

    assertThat(sample(70).judged()).isEqualTo(Map.of(Missed.NONE, 2L, Missed.GAP, 1L));
  }

  @Test
  void itKeepsTenMinutes() {
    LongStream.rangeClosed(1, 700).forEach(this::sample);

    assertThat(history.after(0)).hasSize(600);
    assertThat(history.after(698_000)).extracting(Point::at).containsExactly(699_000L, 700_000L);
  }

  private Point sample(long second, NodeSample... nodes) {
    history.sample(second * 1000, List.of(nodes));
    return history.after(-1).getLast();
  }

  private static NodeSample node(String id, long generated) {
    return new NodeSample(id, Role.DECODE, new BlockCounts(100, 40, 35, 20, 5), 0, generated, null);
  }
}
