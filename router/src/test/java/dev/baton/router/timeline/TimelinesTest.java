package dev.baton.router.timeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.router.request.Endpoint;
import org.junit.jupiter.api.Test;

class TimelinesTest {
  private final Timelines timelines = new Timelines();

  @Test
  void theOldestEndedRequestIsForgottenButNeverOneThatRuns() {
    begin("slow");
    for (int i = 0; i <= Timelines.MAX_ENDED; i++) {
      timelines.end(begin("r" + i));
    }

    assertThat(timelines.find("r0")).isEmpty();
    assertThat(timelines.find("r1")).isPresent();
    assertThat(timelines.find("slow").orElseThrow().status()).isNull();
    assertThat(timelines.inFlightByPool()).containsOnlyKeys("").containsValue(1L);
    assertThat(timelines.latest(2, "", null).stream().map(Timeline::id))
        .containsExactly("r1024", "r1023");
  }

  /** Nothing happens to these requests, so no history is told. */
  private Recording begin(String id) {
    Recording recording = new Recording(id, Endpoint.CHAT, _ -> Tally.NONE, null);
    timelines.add(recording);
    return recording;
  }
}
