package dev.baton.engine.cpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.baton.protocol.Logprobs;
import org.junit.jupiter.api.Test;

class LogSoftmaxTest {
  @Test
  void largeLogitsGiveTheirShareWithTiesInIdOrder() {
    float third = (float) Math.log(3);
    Logprobs logprobs =
        new HostSampler(5).logprobs(new float[] {800, 800 + third, 800, 800, -50}, 3, 3);

    assertThat(logprobs.chosen()).isCloseTo((float) Math.log(1 / 6.0), within(1e-4f));
    assertThat(logprobs.rank()).isEqualTo(2);
    assertThat(logprobs.top()).extracting(Logprobs.Alternative::id).containsExactly(1, 0, 2);
    assertThat(logprobs.top().getFirst().logprob()).isCloseTo((float) Math.log(0.5), within(1e-4f));
  }
}
