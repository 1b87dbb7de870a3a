package dev.baton.bench.sim;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.engine.backend.Slice;
import dev.baton.protocol.AttemptId;
import dev.baton.protocol.DecodeOrder;
import dev.baton.protocol.Generation;
import dev.baton.protocol.Sampling;
import dev.baton.protocol.Wire;
import dev.baton.routing.placement.Disaggregation;
import dev.baton.routing.placement.PredictedTime;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The nodes' real scheduler, pool, leases and cache events, around a model that takes no time. */
class MillionTokensTest {
  private static final int TOKENS = 1_000_000;
  private static final int CONTEXT = 1 << 20;
  private static final int BLOCK = 16;

  private static final Costs COSTS =
      new Costs() {
        @Override
        public Duration pass(List<Slice> batch) {
          return Duration.ofMillis(10);
        }

        @Override
        public double gbPerSecond(int prefillIndex, int decodeIndex) {
          return 100;
        }
      };

  @Test
  @Tag("slow")
  void thePromptIsHandedOverAndThenFoundCached() {
    Fleet.Nodes nodes = new Fleet.Nodes(1, CONTEXT / BLOCK + 1, 512, 8);
    int[] prompt = new SplittableRandom(0).ints(TOKENS, 0, Fleet.VOCABULARY).toArray();
    List<Arrival> twice =
        List.of(
            new Arrival(Duration.ZERO, prompt, 5), new Arrival(Duration.ofMinutes(1), prompt, 5));

    List<Outcome> outcomes =
        Simulation.replay(
            new Fleet(nodes, nodes, BLOCK, 100_000, CONTEXT, COSTS),
            new Policy(Disaggregation.ALWAYS, new PredictedTime()),
            twice.iterator());

    assertThat(outcomes)
        .allMatch(outcome -> outcome.outputTokens() == 5 && outcome.attempts() == 1)
        .allMatch(outcome -> outcome.prefillId() != null);
    assertThat(outcomes.getLast().cachedTokens()).isEqualTo(TOKENS - BLOCK);
  }

  @Test
  void anOrderOfTwiceAsManyOfTheLongestIdsFitsAMessage() {
    int[] prompt = new int[2 * CONTEXT];
    Arrays.fill(prompt, 999_999);
    Generation generation =
        new Generation(
            new AttemptId("a", 0), prompt, 1, new int[0], new Sampling(0, 0, 1, 0, 0), null);

    assertThat(Wire.JSON.writeValueAsBytes(new DecodeOrder("d", generation, null)).length)
        .isLessThan(Wire.MAX_MESSAGE_BYTES);
  }
}
