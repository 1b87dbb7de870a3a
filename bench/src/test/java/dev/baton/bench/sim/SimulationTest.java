package dev.baton.bench.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.routing.placement.Disaggregation;
import dev.baton.routing.placement.PredictedTime;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SimulationTest {
  private static final int BLOCK = 16;

  /** A block's read takes 2 ms, and a message no time. */
  private static final Costs COSTS = new PlainCosts(Duration.ZERO);

  @Test
  void aLoneRequestTakesWhatItsPassesAndItsReadCost() {
    Outcome outcome =
        replay(1, Disaggregation.ALWAYS, List.of(arrival(0, 1, 4 * BLOCK))).getFirst();

    Duration prefill = Duration.ofMillis(10 + 4 * BLOCK);
    Duration read = Duration.ofMillis(4 * 2);
    Duration step = Duration.ofMillis(11);
    assertThat(outcome)
        .isEqualTo(
            new Outcome(
                Ending.FINISHED,
                4 * BLOCK,
                0,
                5,
                prefill.plus(read),
                step,
                prefill.plus(read).plus(step.multipliedBy(4)),
                1,
                "decode-0",
                "prefill-0"));
  }

  @Test
  void aRepeatedPromptFindsItsCacheAmongManyNodes() {
    List<Outcome> outcomes =
        replay(
            20,
            Disaggregation.NEVER,
            List.of(arrival(0, 1, 100), arrival(1000, 2, 100), arrival(2000, 1, 100)));

    assertThat(outcomes).extracting(Outcome::cachedTokens).containsExactly(0, 0, 96);
    assertThat(outcomes.getLast().decodeId()).isEqualTo(outcomes.getFirst().decodeId());
  }

  @Test
  void equalInputGivesEqualOutcomesUnderLoad() {
    List<Arrival> burst =
        IntStream.range(0, 200).mapToObj(i -> arrival(5 * i, i % 17, 20 + i)).toList();

    assertThat(replay(3, Disaggregation.ALWAYS, burst))
        .hasSameSizeAs(burst)
        .allMatch(outcome -> outcome.ending() == Ending.FINISHED && outcome.outputTokens() == 5)
        .isEqualTo(replay(3, Disaggregation.ALWAYS, burst));
  }

  @Test
  void aPromptBeyondTheContextFailsAlone() {
    assertThat(replay(1, Disaggregation.AUTO, List.of(arrival(0, 1, 600), arrival(0, 2, 10))))
        .extracting(Outcome::ending)
        .containsExactly(Ending.FAILED, Ending.FINISHED);
  }

  @Test
  void arrivalsOutOfOrderAreRefused() {
    assertThatThrownBy(
            () -> replay(1, Disaggregation.AUTO, List.of(arrival(2, 1, 10), arrival(1, 1, 10))))
        .hasMessageContaining("in order of time");
  }

  private static List<Outcome> replay(int ofEachRole, Disaggregation when, List<Arrival> arrivals) {
    Fleet.Nodes nodes = new Fleet.Nodes(ofEachRole, 64, 128, 8);
    Fleet fleet = new Fleet(nodes, nodes, BLOCK, 2_000_000, 512, COSTS);
    return Simulation.replay(fleet, new Policy(when, new PredictedTime()), arrivals.iterator());
  }

  private static Arrival arrival(int millis, int topic, int length) {
    int[] prompt = new SplittableRandom(topic).ints(length, 0, Fleet.VOCABULARY).toArray();
    return new Arrival(Duration.ofMillis(millis), prompt, 5);
  }
}
