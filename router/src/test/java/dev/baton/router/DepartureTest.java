package dev.baton.router;

import static dev.baton.router.Scripts.breaksAfter;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Sinks;

/** Closing the context is what SIGTERM does. */
class DepartureTest {
  @Test
  void aStoppingRouterTakesNothingNewAndFinishesItsStreams() {
    try (Rig rig = Rig.own()) {
      Sinks.Empty<Void> rest = Sinks.empty();
      rig.script(Scripts.pausesAfter(2, rig.spell("abcdef"), rest.asMono()));
      CompletableFuture<Reply> reply = rig.completeAsync(",'stream':true,'n':2");
      await().until(() -> rig.openStreams() == 2);

      CompletableFuture<Void> stopped = rig.stopRouter();
      await().until(() -> rig.get("/health").status() == 503);
      assertThat(rig.get("/live").status()).isEqualTo(200);
      Reply refused = rig.complete("");
      assertThat(refused.error(503, null)).contains("stopping");
      assertThat(refused.header("connection")).isEqualTo("close");
      assertThat(rig.metric("baton_requests_in_flight")).isEqualTo(1);
      assertThat(stopped).isNotDone();

      rest.tryEmitEmpty().orThrow();
      assertThat(reply.join().texts()).containsExactly("abcdef", "abcdef");
      assertThat(reply.join().isDone()).isTrue();
      stopped.join();
    }
  }

  @Test
  void atTheDeadlineAStreamEndsInAnErrorEventAndItsNodeIsFreed() {
    try (Rig rig = Rig.own("--baton.shutdown-timeout=10ms")) {
      rig.script(breaksAfter(2, rig.spell("abcdef"), Flux.never()));
      CompletableFuture<Reply> reply = rig.completeAsync(",'stream':true");
      await().until(() -> rig.metric("baton_generated_tokens_total") == 2);

      rig.stopRouter().join();
      assertThat(reply.join().text()).isEqualTo("ab");
      assertThat(reply.join().finishReason()).isEmpty();
      assertThat(reply.join().parts().getLast().at("/error/message").stringValue())
          .contains("router has stopped");
      await().until(() -> rig.openStreams() == 0);
    }
  }
}
