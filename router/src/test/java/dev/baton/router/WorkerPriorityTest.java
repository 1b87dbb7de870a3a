package dev.baton.router;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.baton.protocol.Role;
import dev.baton.router.standin.Exchange;
import dev.baton.router.standin.StandIn;
import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The lowest priority goes first on a worker too, whatever its flags. */
class WorkerPriorityTest {
  @RegisterExtension static final PoolRig rig = PoolRig.SHARED;

  /** Most urgent first. The seed is the place. */
  private static final List<String> REQUESTS =
      List.of(
          ",'seed':0,'priority':-2147483648",
          ",'seed':1,'priority':'-1'",
          ",'seed':2",
          ",'seed':3,'priority':5.0");

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void sglangSortsAsTheRouterDoes(boolean lowFirst) {
    restartSglang(
        "{'enable_priority_scheduling':true,'schedule_low_priority_values_first':%s}"
            .formatted(lowFirst));
    REQUESTS.reversed().forEach(fields -> rig.complete(rig.sglang, fields));

    // SGLang's own rule, in which a request with no priority is last either way.
    Comparator<Exchange> order =
        Comparator.comparingLong(request ->
            request.body().has("priority")
                ? request.body().get("priority").asLong() * (lowFirst ? 1 : -1)
                : Long.MAX_VALUE);
    for (Role role : Role.values()) {
      assertThat(rig.sglang.received(role).stream().sorted(order))
          .map(request -> request.body().get("seed").intValue())
          .containsExactly(0, 1, 2, 3);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"{'abort_on_priority_when_disabled':true}", "<html>"})
  void sglangIsSentNoneThatItMightRefuse(String flags) {
    restartSglang(flags);

    assertThat(rig.complete(rig.sglang, ",'priority':1").status()).isEqualTo(200);
    assertThat(rig.sglang.received(Role.DECODE).getFirst().text).doesNotContain("priority");
  }

  @Test
  void vllmGetsItAsItIs() {
    rig.complete(rig.vllm, ",'priority':-3");

    assertThat(rig.vllm.received(Role.DECODE).getFirst().text).contains("\"priority\":-3");
  }

  @ParameterizedTest
  @ValueSource(strings = {"1.5", "'high'", "true", "[1]", "2147483648"})
  void oneThatTheQueueCannotSortIsRefused(String priority) {
    rig.complete(rig.sglang, ",'priority':" + priority).error(400, "priority");
  }

  private static void restartSglang(String flags) {
    rig.sglang.workers.forEach(worker -> worker.rebootWithFlags(flags));
    List<String> ids = rig.sglang.workers.stream().map(StandIn::id).toList();
    await().until(() -> ids.stream().allMatch(rig.poll().get("links").toString()::contains));
  }
}
