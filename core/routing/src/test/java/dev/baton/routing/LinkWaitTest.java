package dev.baton.routing;

import static dev.baton.routing.placement.Disaggregation.ALWAYS;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A new request waits for what is about to happen, and for nothing else. */
class LinkWaitTest {
  private final Rig rig = new Rig(ALWAYS, "p1", "d1");

  @Test
  void afterARestartItWaitsForTheLink() {
    rig.restart("p1", "p1-again");
    Call call = rig.submit(10);
    rig.pass(Duration.ofSeconds(10));
    assertThat(call.route()).isEqualTo("waiting");

    rig.change("d1", node -> node.openLink("p1-again", 50));
    assertThat(call.route()).isEqualTo("p1-again>d1");
  }

  @Test
  void aLinkThatNeverOpensIsNamedAtTheDeadline() {
    rig.restart("p1", "p1-again");
    Call call = rig.submit(10);
    rig.pass(RoutingSettings.of(ALWAYS).outageWait());

    assertThat(call.route()).isEqualTo("UNAVAILABLE");
    assertThat(call.refusal().message()).contains("negotiating");
  }

  @Test
  void aNegotiationThatFailsEndsTheWaitAtOnce() {
    rig.restart("p1", "p1-again");
    Call call = rig.submit(10);
    rig.change("d1", node -> node.failLink("p1-again", "no allowed path works"));

    assertThat(call.refusal().message()).contains("no allowed path works");
  }

  @Test
  void aLinkThatHasJustEndedIsGivenTimeToOpenAgain() {
    rig.change("d1", node -> node.failLink("p1", "it missed its heartbeats"));
    Call call = rig.submit(10);
    rig.pass(Duration.ofSeconds(2));
    rig.change("d1", node -> node.openLink("p1", 50));
    assertThat(call.route()).isEqualTo("p1>d1");

    rig.change("d1", node -> node.failLink("p1", "it missed its heartbeats"));
    rig.pass(Duration.ofSeconds(5));
    assertThat(rig.submit(10).refusal().message()).contains("heartbeats");
  }

  @Test
  void itWaitsForTheFirstAnswerOfANodeThatHasJustBeenListed() {
    rig.kill("p1");
    FakeNode joining = new FakeNode("p2");
    rig.change("d1", node -> node.openLink("p2", 50));
    rig.routing.list(List.of(joining.url), List.of(rig.node("d1").url));
    Call call = rig.submit(10);

    rig.routing.heard(joining.url, joining.status(), rig.nanos());
    assertThat(call.route()).isEqualTo("p2>d1");
  }
}
