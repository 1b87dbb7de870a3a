package dev.baton.router;

import static dev.baton.router.Scripts.breaksAfter;
import static dev.baton.router.Scripts.failure;
import static dev.baton.router.Scripts.resumes;
import static dev.baton.router.Scripts.says;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.baton.protocol.DecodeOrder;
import dev.baton.protocol.Failure;
import dev.baton.protocol.GenerationEvent;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Flux;

class FailoverTest {
  @RegisterExtension static final Rig rig = Rig.SHARED;

  private static final String GENERATED = "baton_generated_tokens_total";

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
      rig.script(
          breaksAfter(sent, answer, ending),
          order -> resumes(order.generation().tokens().length - 3, answer).apply(order));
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
    rig.script(breaksAfter(2, answer, Flux.never()), resumes(2, answer));
    double before = rig.metric(GENERATED);
    CompletableFuture<Reply> reply = rig.completeAsync("");
    await().until(() -> rig.metric(GENERATED) == before + 2);

    FakeNode node = rig.decodes.stream().filter(d -> !d.orders.isEmpty()).findFirst().orElseThrow();
    if (replaced) {
      node.id = "another-boot";
    } else {
      node.close();
    }
    assertThat(reply.join().text()).isEqualTo("aé-STOP-z");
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
        .contains("scripted NODE");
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
