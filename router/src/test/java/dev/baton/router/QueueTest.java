package dev.baton.router;

import static dev.baton.router.Scripts.failure;
import static dev.baton.router.Scripts.pausesAfter;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.baton.protocol.Failure;
import java.io.IOException;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import reactor.core.publisher.Sinks;

/** One decode node with room for one request, which the first request of a test takes. */
class QueueTest {
  @AutoClose @RegisterExtension static final Rig rig = Rig.own("--baton.max-queued=3");
  @RegisterExtension static final Rig impatient = Rig.strict();

  private final int[] answer = rig.spell("abc");
  private final Sinks.Empty<Void> room = Sinks.empty();

  @Test
  void waitingRequestsGoByPriorityAndThenByArrival() {
    var _ = fill(rig);
    List<CompletableFuture<Reply>> replies =
        List.of(
            queue(",'seed':1,'priority':5"),
            queue(",'seed':2,'priority':-1"),
            queue(",'seed':3,'priority':5"));

    room.tryEmitEmpty().orThrow();

    assertThat(replies).allSatisfy(reply -> assertThat(reply.join().text()).isEqualTo("abc"));
    assertThat(rig.takeOrders())
        .extracting(order -> order.generation().sampling().seed())
        .containsExactly(0L, 2L, 1L, 3L);
  }

  @Test
  void aFullQueueTurnsAwayTheLeastUrgentBeforeAnyEvent() {
    var _ = fill(rig);
    List<CompletableFuture<Reply>> waiting = List.of(queue(""), queue(""), queue(",'stream':true"));

    Reply refused = rig.complete(",'stream':true");
    assertThat(refused.error(429, null)).contains("queue is full");
    assertThat(Integer.parseInt(refused.header("retry-after"))).isBetween(1, 30);

    CompletableFuture<Reply> urgent = rig.completeAsync(",'priority':-1");
    assertThat(waiting.getLast().join().error(429, null)).contains("queue is full");
    room.tryEmitEmpty().orThrow();
    assertThat(urgent.join().text()).isEqualTo("abc");
  }

  @Test
  void aClientThatLeavesTheQueueNeverReachesANode() throws IOException {
    CompletableFuture<Reply> first = fill(rig);
    try (Socket _ = rig.open("")) {
      await().until(() -> rig.metric("baton_requests_queued") == 1);
    }
    await().until(() -> rig.metric("baton_requests_queued") == 0);

    room.tryEmitEmpty().orThrow();

    assertThat(first.join().text()).isEqualTo("abc");
    assertThat(rig.takeOrders()).hasSize(1);
  }

  @Test
  void aWaitEndsInA429AtItsDeadline() {
    var _ = fill(impatient);

    assertThat(impatient.complete("").error(429, null)).contains("in time");
    room.tryEmitEmpty().orThrow();
  }

  @Test
  void nodesThatAreAllBusyMeanA429() {
    impatient.script(_ -> failure(Failure.BUSY));

    assertThat(impatient.complete(",'stream':true").error(429, null)).contains("scripted BUSY");
  }

  private CompletableFuture<Reply> fill(Rig small) {
    small.decodes.getFirst().maxSequences = 1;
    small.command(small.decodes.getLast(), "cordon");
    small.get("/admin/cluster");
    small.script(pausesAfter(1, answer, room.asMono()));
    return small.begin(",'seed':0", 1);
  }

  private CompletableFuture<Reply> queue(String fields) {
    double before = rig.metric("baton_requests_queued");
    CompletableFuture<Reply> reply = rig.completeAsync(fields);
    await().until(() -> rig.metric("baton_requests_queued") == before + 1);
    return reply;
  }
}
