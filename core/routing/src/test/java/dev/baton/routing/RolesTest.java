package dev.baton.routing;

import static dev.baton.protocol.Role.DECODE;
import static dev.baton.protocol.Role.PREFILL;
import static dev.baton.routing.placement.Disaggregation.ALWAYS;
import static dev.baton.routing.placement.Disaggregation.AUTO;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.protocol.NodeState;
import dev.baton.protocol.NodeStatus;
import dev.baton.protocol.Peer;
import dev.baton.protocol.role.RoleAnswer;
import dev.baton.protocol.role.RoleOrder;
import dev.baton.protocol.role.RoleStatus.Source;
import dev.baton.routing.cluster.Cluster;
import dev.baton.routing.layout.Layout;
import dev.baton.routing.load.Health;
import dev.baton.routing.placement.Disaggregation;
import dev.baton.routing.roles.LayoutRule;
import dev.baton.routing.roles.RoleChange;
import dev.baton.routing.roles.Steerer;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One router's part. The simulation's RoleChangeTest has real nodes, and two routers. */
class RolesTest {

  private static final Duration MOMENT = Duration.ofMillis(300);

  private final List<String> orders = new ArrayList<>();

  private Rig rig = new Rig(AUTO);
  private int wanted;

  @Test
  void aNodeKeepsItsCacheAndItsStreamsWhenItsRoleChanges() {
    rig = new Rig(ALWAYS, "p1", "n1");
    Call stream = rig.submit(10);
    int[] prompt = Rig.prompt(1, 4096);
    rig.cache("n1", prompt);
    rig.list("p1", "n1", "d1");
    rig.node("d1").openLink("n1", 50);

    rig.change("n1", node -> node.turn(PREFILL, Source.OPERATOR));
    rig.pass(Routing.TICK);

    assertThat(stream.route()).isEqualTo("p1>n1");
    assertThat(rig.moves).extracting(Move::url).containsExactly(rig.node("n1").url);
    assertThat(rig.submit(prompt).route()).isEqualTo("n1>d1");
  }

  @Test
  void aChangeIsReportedOnceAndAnOlderStatusDoesNotUndoIt() {
    rig = new Rig(AUTO, "n1", "n2");
    List<RoleChange> heard = new ArrayList<>();
    rig.routing.roles().onChange(heard::add);
    FakeNode node = rig.node("n1");
    NodeStatus old = node.status();

    rig.change("n1", _ -> node.turn(PREFILL, Source.OPERATOR));
    rig.routing.heard(node.url, old, rig.nanos() + 1);
    rig.pass(MOMENT);

    assertThat(heard)
        .containsExactly(
            new RoleChange(
                "n1", node.url, DECODE, PREFILL, Source.OPERATOR, "reason 1", Instant.EPOCH))
        .isEqualTo(rig.routing.roles().changes());
  }

  @Test
  void theNodesWithTheFewestStreamsTurnAndPinnedOnesCount() {
    steer(AUTO, "p1", "d1", "n1", "n2", "n3");
    rig.change("n1", node -> node.running = 5);
    wanted = 3;
    rig.pass(MOMENT);

    assertThat(orders).containsExactly("n2 prefill", "n3 prefill");
  }

  @Test
  void eachRevisionKeepsADecodeNodeAndACordonedOneDoesNotCount() {
    steer(AUTO, "n1", "n2", "n3", "n4");
    rig.node("n4").fingerprint = FakeNode.fingerprint("newer", "tokenizer", FakeNode.BLOCK);
    rig.change("n3", node -> node.state = NodeState.CORDONED);
    wanted = 4;
    rig.pass(MOMENT);

    assertThat(orders).containsExactly("n1 prefill");
  }

  @ParameterizedTest
  @CsvSource({"AUTO, 0", "NEVER, 0", "ALWAYS, 1"})
  void nodesThatShareADeviceSplitOnlyIfTheyMust(Disaggregation policy, int prefills) {
    steer(policy, "n1", "n2", "n3");
    List.of("n1", "n2", "n3").forEach(name -> rig.change(name, node -> node.hardware = "gpu"));
    wanted = 2;
    rig.pass(MOMENT);

    assertThat(orders).hasSize(prefills);
  }

  @Test
  void aNodeThatNoDecodeNodeCanReachStaysAReplica() {
    steer(AUTO, "d1", "n1");
    rig.change("d1", node -> node.failLink("n1", "a firewall"));
    wanted = 1;
    rig.pass(MOMENT);

    assertThat(orders).isEmpty();
  }

  @Test
  void aNewRequestWaitsForTheTakeoverWhichSparesAnOperatorsNode() {
    steer(AUTO, "d1", "n1", "n2");
    rig.node("n1").turn(PREFILL, Source.OPERATOR);
    rig.change("n2", node -> node.turn(PREFILL, Source.CLUSTER));
    wanted = 2;

    rig.kill("d1");
    Call call = rig.submit(10);
    rig.pass(Routing.TICK);

    assertThat(orders).containsExactly("n2 decode");
    assertThat(call.route()).isEqualTo("n2");
  }

  @Test
  void aRequestThatNeedsBothRolesWaitsOutOneNodesStall() {
    steer(ALWAYS, "n1", "n2");
    rig.node("n1").openLink("n2", 50);
    rig.node("n2").openLink("n1", 50);
    rig.pass(MOMENT);
    rig.node("n2").answers = false;
    rig.pass(Health.STALL_LIMIT.plus(MOMENT));
    assertThat(orders).containsExactly("n1 prefill", "n1 decode");

    Call call = rig.submit(10);
    rig.pass(MOMENT);
    rig.node("n2").answers = true;
    rig.pass(Duration.ofSeconds(3));

    assertThat(call.route()).isEqualTo("n1>n2");
  }

  @Test
  void anOperatorCannotIdleANodeAsPrefillWhereNoPromptIsHandedOff() {
    steer(Disaggregation.NEVER, "n1", "n2");

    assertThat(rig.routing.roles().set(rig.node("n1").url, PREFILL).join().refusal())
        .contains("--disaggregate is never");
    assertThat(orders).isEmpty();
  }

  @Test
  void givingBackANodeThatTheClusterHasChangesNothing() {
    steer(AUTO, "n1", "n2");

    assertThat(rig.routing.roles().release(rig.node("n1").url).join().refusal()).isNull();
    assertThat(rig.routing.roles().changes()).isEmpty();
  }

  @Test
  void aRouterThatHasNotHeardEveryNodeYetTakesNothingOver() {
    steer(AUTO, "n1");
    rig.change("n1", node -> node.turn(PREFILL, Source.OPERATOR));
    FakeNode unheard = new FakeNode("d1");
    rig.routing.list(List.of(), List.of(rig.node("n1").url, unheard.url));
    rig.pass(MOMENT);
    assertThat(orders).isEmpty();

    rig.routing.refused(unheard.url, rig.nanos());
    rig.pass(MOMENT);
    assertThat(orders).containsExactly("n1 decode");
  }

  @Test
  void takeoversByARouterThatSeesNoDecodeNodeAreUndoneEverMoreSlowly() {
    steer(AUTO, "n1", "d1");
    wanted = 1;
    for (int second = 0; second < 240; second++) {
      rig.pass(Duration.ofSeconds(1));
      if (rig.node("n1").role == PREFILL) {
        rig.change("n1", node -> node.turn(DECODE, Source.CLUSTER));
      }
    }

    assertThat(orders).hasSize(6); // twice at once, then after 15, 30, 60 and 120 s
  }

  @Test
  void aSmallClusterOpensEveryLinkAheadAndALargeOneAtTheChange() {
    String[] names =
        IntStream.rangeClosed(0, Cluster.MAX_MESH).mapToObj(i -> "n" + i).toArray(String[]::new);
    rig = new Rig(AUTO, names);
    URI url = rig.node("n0").url;
    rig.change("n1", node -> node.turn(PREFILL, Source.CLUSTER));
    assertThat(rig.routing.cluster().strangersTo(url)).extracting(Peer::id).containsExactly("n1");

    rig.kill("n2");
    assertThat(rig.routing.cluster().strangersTo(url)).hasSize(Cluster.MAX_MESH - 1);
  }

  /** The router's rule asks for {@link #wanted} prefill nodes, and the nodes obey. */
  private void steer(Disaggregation policy, String... names) {
    rig = new Rig(policy, names);
    LayoutRule rule =
        (_, min, max, _) -> Optional.of(new Layout(Math.clamp(wanted, min, max), "wanted"));
    rig.routing.roles().connect(new Steerer("router", this::obey, rule));
  }

  private CompletableFuture<RoleAnswer> obey(Peer peer, RoleOrder order) {
    FakeNode node = rig.node(peer.id());
    switch (order) {
      case RoleOrder.Steer steer -> node.steeredBy = steer.routerId();
      case RoleOrder.Change change -> {
        orders.add(node.id + " " + change.role());
        node.turn(change.role(), change.source());
      }
    }
    return CompletableFuture.completedFuture(new RoleAnswer(node.status(), null));
  }
}
