package dev.baton.router;

import static dev.baton.router.Scripts.breaksAfter;
import static dev.baton.router.Scripts.failure;
import static dev.baton.router.Scripts.pausesAfter;
import static dev.baton.router.Scripts.resumes;
import static dev.baton.router.Scripts.says;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.baton.protocol.DecodeOrder;
import dev.baton.protocol.Failure;
import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.NodeState;
import dev.baton.protocol.Peer;
import dev.baton.routing.Routing;
import java.net.URI;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

class DrainTest {
  @RegisterExtension static final Rig rig = Rig.SHARED;

  private final int[] answer = rig.spell("aé-STOP-z");

  @Test
  void eachChoiceMovesWithItsKvAndThatIsNoRetry() {
    rig.script(yieldsAfter(6), resumes(answer));
    double retries = rig.metric("baton_retries_total");
    double moves = rig.metric("baton_moves_total");
    CompletableFuture<Reply> reply = rig.begin(",'stream':true,'n':2,'stop':'STOP'", 12);
    FakeNode draining = rig.busyDecode();

    assertThat(rig.command(draining, "drain").json().get("state").stringValue())
        .isEqualTo("draining");

    assertThat(reply.join().texts()).containsExactly("aé-", "aé-");
    List<DecodeOrder> moved = rig.otherThan(draining).orders;
    assertThat(moved)
        .extracting(DecodeOrder::yielded)
        .containsExactlyInAnyOrderElementsOf(
            draining.orders.stream().map(order -> order.generation().attempt()).toList());
    assertThat(moved)
        .allSatisfy(order -> {
          assertThat(order.prefill()).isEqualTo(new Peer(draining.id, URI.create(draining.url())));
          assertThat(order.generation().tokens()).hasSize(3 + 6);
        });
    assertThat(rig.metric("baton_moves_total")).isEqualTo(moves + 2);
    assertThat(rig.metric("baton_retries_total")).isEqualTo(retries);
  }

  @Test
  void aNodeThatBeginsToDrainByItselfIsRelievedToo() {
    rig.script(yieldsAfter(2), resumes(answer));
    CompletableFuture<Reply> reply = rig.begin("", 2);
    FakeNode draining = rig.busyDecode();

    draining.state = NodeState.DRAINING;

    assertThat(reply.join().text()).isEqualTo("aé-STOP-z");
    rig.script(says(answer));
    assertThat(servers()).containsOnly(rig.otherThan(draining).id);
  }

  @Test
  void withNoPeerThatCanPullItAStreamFinishesInPlace() {
    Sinks.Empty<Void> rest = Sinks.empty();
    rig.script(pausesAfter(2, answer, rest.asMono()));
    CompletableFuture<Reply> reply = rig.begin("", 2);
    FakeNode draining = rig.busyDecode();
    rig.otherThan(draining).linking = false;
    CompletableFuture<Void> asked = draining.askedToYield(draining.orders.getFirst()).toFuture();

    rig.command(draining, "drain");
    await().during(Routing.TICK.multipliedBy(10)).until(() -> !asked.isDone());
    rest.tryEmitEmpty().orThrow();

    assertThat(reply.join().text()).isEqualTo("aé-STOP-z");
    assertThat(rig.takeOrders()).hasSize(1);
  }

  @Test
  void ifTheParkedKvCannotBePulledTheAnswerIsComputedAgain() {
    rig.script(yieldsAfter(2), _ -> failure(Failure.HANDOFF), resumes(answer));
    CompletableFuture<Reply> reply = rig.begin("", 2);

    rig.command(rig.busyDecode(), "drain");

    assertThat(reply.join().text()).isEqualTo("aé-STOP-z");
    assertThat(rig.takeOrders())
        .extracting(order -> order.yielded() != null)
        .containsExactly(false, true, false);
  }

  @Test
  void aCordonedNodeKeepsItsStreamsAndGetsNoNewOnesUntilItIsUncordoned() {
    Sinks.Empty<Void> rest = Sinks.empty();
    rig.script(pausesAfter(2, answer, rest.asMono()));
    CompletableFuture<Reply> reply = rig.begin("", 2);
    FakeNode node = rig.busyDecode();

    assertThat(rig.command(node, "cordon").json().get("state").stringValue()).isEqualTo("cordoned");
    rest.tryEmitEmpty().orThrow();
    assertThat(reply.join().text()).isEqualTo("aé-STOP-z");
    assertThat(servers()).containsOnly(rig.otherThan(node).id);
    assertThat(node.orders).hasSize(1);

    assertThat(rig.command(node, "uncordon").json().get("state").stringValue()).isEqualTo("ready");
    rig.command(rig.otherThan(node), "cordon");
    assertThat(servers()).containsOnly(node.id);
  }

  @Test
  void aPollThatOvertakesACommandDoesNotHideItsEffect() {
    FakeNode node = rig.decodes.getFirst();
    Sinks.Empty<Void> obey = Sinks.empty();
    node.beforeCommand = obey.asMono();
    CompletableFuture<Reply> reply = rig.send(rig.postOf("/admin/nodes/d1/cordon", ""));
    await().until(() -> obey.currentSubscriberCount() == 1);

    assertThat(rig.node("d1").get("state").stringValue()).isEqualTo("ready");
    obey.tryEmitEmpty().orThrow();

    assertThat(reply.join().json().get("state").stringValue()).isEqualTo("cordoned");
  }

  @Test
  void aCommandThatCannotApplySaysWhy() {
    FakeNode d1 = rig.decodes.getFirst();
    FakeNode d2 = rig.decodes.getLast();
    assertThat(rig.post("/admin/nodes/d9/drain", "").error(404, null)).contains("'d9'");
    rig.command(d1, "reboot").error(404, null);
    rig.get("/admin/nodes/d1/drain").error(405, null);

    assertThat(rig.command(d1, "drain").status()).isEqualTo(200);
    assertThat(rig.command(d1, "drain").status()).isEqualTo(200);
    assertThat(rig.command(d1, "uncordon").error(409, null)).contains("draining");

    d2.close();
    assertThat(rig.command(d2, "cordon").error(409, null)).contains("refuses connections");
  }

  @Test
  void aCommandNeverReachesTheBootThatHasTakenItsNodesPlace() {
    FakeNode node = rig.decodes.getFirst();
    node.id = "d1-again";

    rig.post("/admin/nodes/d1/drain", "").error(404, null);

    assertThat(node.state).isEqualTo(NodeState.READY);
  }

  private FakeNode.Script yieldsAfter(int tokens) {
    return order -> {
      Mono<Void> asked =
          Mono.firstWithSignal(rig.decodes.stream().map(node -> node.askedToYield(order)).toList());
      return breaksAfter(tokens, answer, asked.thenMany(Flux.just(new GenerationEvent.Yielded())))
          .apply(order);
    };
  }

  private List<String> servers() {
    return Stream.generate(() -> rig.complete("").header("x-baton-decode")).limit(4).toList();
  }
}
