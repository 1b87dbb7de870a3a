package dev.baton.router;

import static dev.baton.router.Scripts.failure;
import static dev.baton.router.Scripts.says;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.baton.protocol.Failure;
import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.Peer;
import dev.baton.router.nodes.Breakers;
import dev.baton.routing.cluster.Gate;
import java.net.URI;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import reactor.core.publisher.Flux;

@Tag("slow")
class BreakerTest {
  @RegisterExtension static final Rig rig = Rig.SHARED;

  private final int[] answer = rig.spell("ok");

  @Test
  void aNodeThatAnswersPollsAndFailsRequestsIsShutOutUntilATrialSucceeds() {
    FakeNode flaky = rig.decodes.getFirst();
    rig.script(says(answer));
    flaky.script = _ -> failure(Failure.NODE);

    serveUntilBreakerIs("open");
    assertThat(rig.node("d2").get("breaker").stringValue()).isEqualTo("closed");

    flaky.script = says(answer);
    serveUntilBreakerIs("closed");
  }

  @Test
  void anOpenBreakerLetsNothingThroughDuringItsPause() {
    Gate gate =
        new Breakers(Duration.ofHours(1)).gateFor(new Peer("d1", URI.create(rig.prefill.url())));
    for (int fault = 0; fault < 3; fault++) {
      assertThat(gate.tryEnter()).isTrue();
      gate.faulted();
    }

    assertThat(gate.tryEnter()).isFalse();
  }

  /** Only one fault a second reaches a breaker, so the refusals go on for as long as three take. */
  @Test
  void refusalsCountAgainstNobody() {
    Iterator<Flux<GenerationEvent>> endings =
        Stream.generate(() ->
                List.of(failure(Failure.INVALID), failure(Failure.BUSY), failure(Failure.DRAINING)))
            .flatMap(List::stream)
            .iterator();
    rig.command(rig.decodes.getLast(), "cordon");
    rig.script(_ -> endings.next());

    await()
        .during(Duration.ofSeconds(3))
        .until(() ->
            rig.complete("").status() == 400
                && rig.node("d1").get("breaker").stringValue().equals("closed"));

    rig.script(says(answer));
    assertThat(rig.complete("").text()).isEqualTo("ok");
  }

  private void serveUntilBreakerIs(String state) {
    await()
        .until(() -> {
          assertThat(rig.complete("").text()).isEqualTo("ok");
          return rig.node("d1").get("breaker").stringValue().equals(state);
        });
  }
}
