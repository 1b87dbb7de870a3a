package dev.baton.routing;

import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.protocol.LatencyLimits;
import dev.baton.protocol.NodeStatus;
import dev.baton.protocol.Traffic;
import dev.baton.protocol.Traffic.Rates;
import dev.baton.protocol.cost.StepTimes;
import dev.baton.routing.layout.Layout;
import dev.baton.routing.layout.LayoutPolicy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LayoutPolicyTest {
  private static final Duration LONG_AGO = Duration.ofHours(1);

  /** Equal nodes that share the traffic evenly. */
  private record Fleet(StepTimes times, int nodes, LatencyLimits limits) {
    Fleet(StepTimes times, int nodes, double gapMillis) {
      this(times, nodes, LatencyLimits.ofMillis(1000.0, gapMillis));
    }

    Optional<Layout> choose(int prefills, Rates steady) {
      return choose(prefills, steady, steady);
    }

    /** The latest traffic fills the shortest horizon, and the earlier the others. */
    Optional<Layout> choose(int prefills, Rates latest, Rates earlier) {
      return choose(prefills, List.of(latest, earlier, earlier, earlier));
    }

    Optional<Layout> choose(int prefills, List<Rates> byHorizon) {
      return LayoutPolicy.choose(statuses(prefills, byHorizon), 0, nodes - 1, LONG_AGO);
    }

    int prefillsFrom(int prefills, Rates steady) {
      return choose(prefills, steady).map(Layout::prefills).orElse(prefills);
    }

    List<NodeStatus> statuses(int prefills, List<Rates> byHorizon) {
      List<Rates> rates = byHorizon.stream().map(all -> all.times(1.0 / nodes)).toList();
      return IntStream.range(0, nodes)
          .mapToObj(i -> {
            FakeNode node = new FakeNode((i < prefills ? "p" : "d") + i);
            node.times = times;
            node.traffic = new Traffic(rates, limits);
            return node.status();
          })
          .toList();
    }
  }

  @Test
  void expertsAreSplitUnderATightGapLimitLongBeforeTheyAreBusy() {
    Layout layout = new Fleet(Cards.EXPERTS, 8, 10).choose(0, rates(6, 1200, 200)).orElseThrow();

    assertThat(layout.prefills()).isOne();
    assertThat(layout.reason())
        .contains("7,200 prompt and 1,200 output tokens a second", "10.0 ms")
        .contains("1 prefill + 7 decode nodes", "8 replicas");
  }

  @Test
  void longAnswersBringReplicasBack() {
    assertThat(new Fleet(Cards.DENSE, 8, 10).prefillsFrom(4, rates(60, 100, 1000))).isZero();
  }

  @Test
  void aSwingIsFollowedFromTheShortestHorizonAndTheStaleOnesDoNotUndoIt() {
    Fleet fleet = new Fleet(Cards.DENSE, 8, 7);
    Rates prompts = rates(55, 4000, 100);
    Rates answers = rates(50, 200, 1000);
    int forPrompts = fleet.choose(0, prompts, answers).orElseThrow().prefills();

    assertThat(forPrompts).isGreaterThanOrEqualTo(5);
    assertThat(fleet.choose(forPrompts, prompts, answers)).isEmpty();
    assertThat(fleet.choose(forPrompts, answers, prompts).orElseThrow().prefills()).isLessThan(2);
  }

  @Test
  void idlenessAFewRequestsAndABurstThatFitsChangeNothing() {
    Fleet fleet = new Fleet(Cards.EXPERTS, 8, 10);
    for (int prefills = 0; prefills < 8; prefills++) {
      assertThat(fleet.choose(prefills, Rates.ZERO)).isEmpty();
      assertThat(fleet.choose(prefills, rates(0.02, 8000, 10))).isEmpty();
    }
    assertThat(fleet.choose(1, rates(10, 4000, 20), rates(20, 1200, 200))).isEmpty();
  }

  @Test
  void noiseAroundSteadyTrafficNeverMovesAChosenLayout() {
    for (int seed = 0; seed < 100; seed++) {
      SplittableRandom random = new SplittableRandom(seed);
      StepTimes times = random.nextBoolean() ? Cards.DENSE : Cards.EXPERTS;
      Fleet fleet = new Fleet(times, random.nextInt(2, 17), random.nextDouble(7, 50));
      double rate = fleet.nodes() * random.nextDouble(1, 20);
      int in = random.nextInt(200, 4000);
      int out = random.nextInt(50, 1000);
      int chosen = fleet.prefillsFrom(random.nextInt(fleet.nodes()), rates(rate, in, out));

      int changes = 0;
      for (int report = 0; report < 10; report++) {
        Rates noisy = rates(rate * random.nextDouble(0.9, 1.1), in, out);
        int next = fleet.prefillsFrom(chosen, noisy);
        changes += next == chosen ? 0 : 1;
        chosen = next;
      }
      assertThat(changes).as("seed %d", seed).isLessThanOrEqualTo(1);
    }
  }

  /** At full load, with answers of the length at which two layouts are equal. */
  @ParameterizedTest
  @CsvSource({"60, 1200, 1", "9, 12000, 3"})
  void chanceHardlyEverMovesAClusterBetweenEqualLayouts(double rate, int in, int fewer) {
    Fleet fleet = new Fleet(Cards.EXPERTS, 8, LatencyLimits.ofMillis(5000.0, 15.0));
    int[] tied =
        IntStream.range(50, 1000)
            .filter(out -> fleet.prefillsFrom(fewer, rates(rate, in, out)) == fewer)
            .filter(out -> fleet.prefillsFrom(fewer + 1, rates(rate, in, out)) == fewer + 1)
            .toArray();
    int out = tied[tied.length / 2];
    SplittableRandom random = new SplittableRandom(0);
    List<Rates> averages = new ArrayList<>(nCopies(4, rates(rate, in, out)));

    int prefills = fewer;
    int changes = 0;
    for (int second = 0; second < 3600; second++) {
      Rates latest = Rates.ZERO;
      for (double at = random.nextExponential(); at < rate; at += random.nextExponential()) {
        latest = latest.plus(rates(1, in * random.nextDouble(0, 2), out * random.nextDouble(0, 2)));
      }
      for (int horizon = 0; horizon < averages.size(); horizon++) {
        double kept = Math.exp(-1.0 / Traffic.HORIZON_SECONDS.get(horizon));
        averages.set(horizon, averages.get(horizon).times(kept).plus(latest.times(1 - kept)));
      }
      int next = fleet.choose(prefills, averages).map(Layout::prefills).orElse(prefills);
      changes += next == prefills ? 0 : 1;
      prefills = next;
    }
    assertThat(changes).as("changes in an hour").isLessThanOrEqualTo(2);
  }

  @Test
  void promptsThatPileUpCountBeforeTheyAreLate() {
    Fleet fleet = new Fleet(Cards.EXPERTS, 8, 15);
    Rates computed = rates(60, 1200, 300);
    Rates asked = computed.plus(new Rates(0, 0, 0, 0, 0, 0, 40_000));

    assertThat(fleet.choose(1, computed)).isEmpty();
    assertThat(fleet.choose(1, asked, computed)).map(Layout::prefills).hasValue(2);
  }

  @Test
  void itServesTwoCpuNodesAndHundredsOfCards() {
    Fleet cpus = new Fleet(Cards.CPU, 2, LatencyLimits.DEFAULT);
    assertThat(cpus.prefillsFrom(1, rates(1, 30, 300))).isZero();
    Fleet tight = new Fleet(Cards.CPU, 2, LatencyLimits.ofMillis(3000.0, 20.0));
    assertThat(tight.prefillsFrom(0, rates(0.5, 600, 100))).isOne();

    Fleet cards = new Fleet(Cards.EXPERTS, 400, 10);
    assertThat(cards.prefillsFrom(0, rates(1000, 1200, 200))).isBetween(20, 60);
  }

  @Test
  void pinnedNodesBoundItAndARecentChangeHoldsIt() {
    List<NodeStatus> nodes =
        new Fleet(Cards.EXPERTS, 8, 10).statuses(6, nCopies(4, rates(20, 1200, 200)));

    assertThat(LayoutPolicy.choose(nodes, 3, 7, LONG_AGO)).map(Layout::prefills).hasValue(3);
    assertThat(LayoutPolicy.choose(nodes, 3, 7, Duration.ofSeconds(1))).isEmpty();
  }

  /** Of so many equal requests a second. */
  private static Rates rates(double requests, double in, double out) {
    return new Rates(1, in, in * in / 2, in * in, out, out * (in + out / 2), 0).times(requests);
  }
}
