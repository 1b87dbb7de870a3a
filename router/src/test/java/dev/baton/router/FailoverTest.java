package dev.baton.router;

import static dev.baton.router.Scripts.breaksAfter;
import static dev.baton.router.Scripts.failure;
import static dev.baton.router.Scripts.resumes;
import static dev.baton.router.Scripts.says;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import dev.baton.protocol.DecodeOrder;
import dev.baton.protocol.Failure;
import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.NodeState;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Flux;

@Tag("slow")
class FailoverTest {
  @RegisterExtension static final Rig rig = Rig.SHARED;

  @RegisterExtension static final Rig impatient = Rig.strict();

  private final int[] answer = rig.spell("aé-STOP-z");

  static Stream<Named<Flux<GenerationEvent>>> endings() {
    return Stream.of(
        Named.of("a failure", failure(Failure.NODE)),
        Named.of("an early end", Flux.empty()),
        Named.of("a cut connection", Flux.error(new IOException("scripted cut"))),
        Named.of("a gap", Flux.just(new GenerationEvent.Token(99, 5, null, null))));
  }

  @ParameterizedTest
  @MethodSource("endings")
  void anAnswerResumesOnTheOtherNodeEvenInsideACharacterOrAStopString(
      Flux<GenerationEvent> ending) {
    for (int sent : new int[] {0, 2, 6}) {
      rig.reboot();
      rig.script(breaksAfter(sent, answer, ending), resumes(answer));
      Reply reply = rig.complete(",'stream':true,'stop':'STOP'");

      List<DecodeOrder> orders = rig.takeOrders();
      assertThat(reply.text()).isEqualTo("aé-");
      assertThat(reply.finishReason()).isEqualTo("stop");
      assertThat(orders).extracting(DecodeOrder::decodeId).containsExactlyInAnyOrder("d1", "d2");
      assertThat(orders.get(1).generation().sampling())
          .isEqualTo(orders.get(0).generation().sampling());
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aSilentStreamResumesOnceItsNodeIsDownOrReplaced(boolean replaced) {
    rig.script(breaksAfter(2, answer, Flux.never()), resumes(answer));
    CompletableFuture<Reply> reply = rig.begin("", 2);
    FakeNode node = rig.busyDecode();
    if (replaced) {
      node.id = "another-boot";
    } else {
      node.close();
    }
    assertThat(reply.join().text()).isEqualTo("aé-STOP-z");
  }

  @Test
  void aFrozenNodeIsLeftBeforeItCountsAsDown() {
    rig.script(breaksAfter(2, answer, Flux.never()), resumes(answer));
    CompletableFuture<Reply> reply = rig.begin(",'stream':true", 2);
    FakeNode frozen = rig.busyDecode();

    frozen.frozen = true;

    assertThat(reply.join().text()).isEqualTo("aé-STOP-z");
    assertThat(rig.metric("baton_node_stalled{node=\"" + frozen.id)).isEqualTo(1);
    assertThat(rig.otherThan(frozen).orders).hasSize(1);
  }

  @Test
  void eachChoiceFailsOverByItselfAndKeepsItsPlaceInAStopString() {
    rig.script(
        order ->
            switch (order.generation().sampling().choice()) {
              case 0 -> breaksAfter(6, answer, Flux.empty()).apply(order);
              case 1 -> says(answer).apply(order);
              default -> breaksAfter(2, answer, failure(Failure.NODE)).apply(order);
            },
        resumes(answer));

    Reply reply = rig.complete(",'stream':true,'n':3,'stop':'STOP'");

    assertThat(reply.texts()).containsExactly("aé-", "aé-", "aé-");
    assertThat(rig.takeOrders())
        .extracting(
            order -> order.generation().sampling().choice(),
            order -> order.generation().tokens().length - 3)
        .containsExactlyInAnyOrder(tuple(0, 0), tuple(1, 0), tuple(2, 0), tuple(0, 6), tuple(2, 2));
  }

  @Test
  void aStreamWaitsForANodeToReturn() {
    rig.script(breaksAfter(2, answer, Flux.never()), resumes(answer));
    CompletableFuture<Reply> reply = rig.begin(",'stream':true", 2);

    rig.decodes.forEach(node -> node.state = NodeState.FAULTY);
    await().until(() -> rig.get("/admin/cluster").json().get("queued").intValue() == 1);
    assertThat(rig.complete("").error(503, null)).contains("no decode node");
    rig.decodes.getFirst().state = NodeState.READY;

    assertThat(reply.join().text()).isEqualTo("aé-STOP-z");
  }

  @Test
  void withNoNodeLeftAStreamEndsInAnErrorEventAndNeverInAStop() {
    impatient.script(breaksAfter(1, answer, Flux.never()), _ -> Flux.never());
    CompletableFuture<Reply> reply = impatient.begin(",'stream':true", 1);

    impatient.decodes.forEach(FakeNode::close);

    assertThat(reply.join().text()).isEqualTo("a");
    assertThat(reply.join().finishReason()).isEmpty();
    assertThat(reply.join().parts().getLast().at("/error/message").stringValue())
        .contains("no decode node");
  }

  @Test
  void aRequestThatHasCausedTwoEngineFaultsIsRefusedWithAStatusThatClientsDoNotRetry() {
    rig.script(_ -> failure(Failure.ENGINE));

    Reply reply = rig.complete("");

    assertThat(reply.error(422, null)).contains("2 engine faults");
    assertThat(reply.header("retry-after")).isNull();
    assertThat(rig.takeOrders()).extracting(DecodeOrder::suspect).containsExactly(false, true);
  }

  @Test
  void aFailedHandOffFallsBackToLocalPrefillAndIsCounted() {
    rig.script(_ -> failure(Failure.HANDOFF), says(answer));
    double before = rig.metric("baton_local_prefill_fallbacks_total");
    Reply reply = rig.complete("");

    assertThat(reply.text()).isEqualTo("aé-STOP-z");
    assertThat(reply.header("x-baton-prefill")).isNull();
    assertThat(rig.metric("baton_local_prefill_fallbacks_total")).isEqualTo(before + 1);
    assertThat(rig.metric("baton_retries_total{cause=\"handoff\"}")).isPositive();
  }

  @Test
  void losingThePrefillNodeAbortsAnAttemptThatWaitsForIt() {
    rig.script(_ -> Flux.never(), says(answer));
    CompletableFuture<Reply> reply = rig.completeAsync("");
    await().until(() -> rig.openStreams() == 1);
    rig.prefill.close();

    assertThat(reply.join().text()).isEqualTo("aé-STOP-z");
    assertThat(rig.complete("").error(503, null)).contains("no prefill node");
    assertThat(rig.get("/health").status()).isEqualTo(503);
  }

  @Test
  void whenAttemptsKeepFailingAStreamEndsInAnErrorEventAndNeverInAStop() {
    rig.script(breaksAfter(1, answer, failure(Failure.NODE)), _ -> failure(Failure.NODE));
    Reply reply = rig.complete(",'stream':true");

    assertThat(reply.text()).isEqualTo("a");
    assertThat(reply.finishReason()).isEmpty();
    assertThat(reply.isDone()).isFalse();
    assertThat(reply.parts().getLast().at("/error/message").stringValue())
        .contains("4 attempts failed", "scripted NODE");
  }

  @Test
  void aBusyNodeIsPassedOver() {
    rig.script(_ -> failure(Failure.BUSY), says(answer));
    assertThat(rig.complete("").text()).isEqualTo("aé-STOP-z");
  }

  @Test
  void anOrderThatANodeCallsInvalidIsA400AndIsNotRetried() {
    rig.script(_ -> failure(Failure.INVALID));
    assertThat(rig.complete(",'stream':true").error(400, null)).isEqualTo("scripted INVALID");
    assertThat(rig.takeOrders()).hasSize(1);
  }
}
