package dev.baton.router;

import static dev.baton.router.Scripts.breaksAfter;
import static dev.baton.router.Scripts.failure;
import static dev.baton.router.Scripts.resumes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.protocol.Failure;
import dev.baton.protocol.LatencyLimits;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** This router's limits are ten minutes to the first token, and a gap that no node can keep. */
class LatencyLimitsTest {
  @RegisterExtension static final Rig rig = Rig.strict();

  @Test
  void everyAttemptOfEveryApiCarriesTheLimits() {
    int[] answer = rig.spell("abc");
    rig.script(breaksAfter(1, answer, failure(Failure.PREEMPTED)), resumes(answer));

    rig.complete("");
    rig.chat("");
    rig.post("/v1/responses", "{'input':'Hi'}");
    rig.post("/v1/messages", "{'max_tokens':9,'messages':[{'role':'user','content':'Hi'}]}");

    assertThat(rig.takeOrders())
        .extracting(order -> order.origin().limits())
        .hasSize(8)
        .containsOnly(LatencyLimits.ofMillis(600_000.0, 0.001));
  }
}
