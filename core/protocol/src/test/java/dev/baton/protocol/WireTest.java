package dev.baton.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.protocol.lease.Commit;
import dev.baton.protocol.lease.LeaseId;
import dev.baton.protocol.lease.LendEvent;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class WireTest {
  @Test
  void lendEventsSurviveTheWireBitForBit() {
    Logprobs logprobs = new Logprobs(-0.1f, List.of(new Logprobs.Alternative(3, -1.17e-7f)));
    List<LendEvent> events =
        List.of(
            new LendEvent.Granted(
                new LeaseId("p", new AttemptId("c", 2), 7), Duration.ofSeconds(3)),
            new LendEvent.Lent(new BlockRun(1, 1, new int[] {5, 2})),
            new LendEvent.Relay(new GenerationEvent.Started(64)),
            new LendEvent.Relay(new GenerationEvent.Token(9, 3, logprobs, FinishReason.STOP)),
            new LendEvent.Relay(new GenerationEvent.Failed(Failure.BUSY, "two\nlines")));
    for (LendEvent event : events) {
      String line = Wire.JSON.writeValueAsString(event);
      assertThat(line).doesNotContain("\n");
      assertThat(Wire.JSON.readValue(line, LendEvent.class))
          .usingRecursiveComparison()
          .isEqualTo(event);
    }
  }

  @Test
  void aTailIsExactOnOneClockAndTakesHalfTheRoundTripOnTwo() {
    Commit commit = new Commit(true, 1000, 1700);

    assertThat(commit.tail(1500, 1750)).isEqualTo(Duration.ofNanos(750));
    assertThat(commit.tail(90_000, 90_200)).isEqualTo(Duration.ofNanos(800));
  }

  @Test
  void aFieldFromALaterReleaseIsIgnored() {
    String line = "{\"type\":\"started\",\"cachedTokens\":64,\"later\":1}";
    assertThat(Wire.JSON.readValue(line, GenerationEvent.class))
        .isEqualTo(new GenerationEvent.Started(64));
  }

  @Test
  void anOrderWithoutItsGenerationIsRefused() {
    assertThatThrownBy(
            () -> Wire.JSON.readValue("{\"decodeId\":\"d\",\"suspect\":false}", DecodeOrder.class))
        .hasMessageContaining("generation");
  }
}
