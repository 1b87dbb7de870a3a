package dev.baton.routing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.protocol.Failure;
import dev.baton.protocol.FinishReason;
import dev.baton.protocol.Generation;
import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.GenerationEvent.Failed;
import dev.baton.protocol.GenerationEvent.Token;
import dev.baton.routing.failover.Verdict;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Drives one request as a router does, with the test in the place of the decode node. */
final class Call {
  final RoutedRequest routed;
  private CompletableFuture<RoutingDecision> decision;
  private int tokensOfAttempt;

  Call(RoutedRequest routed) {
    this.routed = routed;
    decision = routed.next();
  }

  /** Such as "p1>d1", "d1", "waiting", or the kind of its refusal. */
  String route() {
    return switch (decision.getNow(null)) {
      case null -> "waiting";
      case Refusal refusal -> refusal.kind().name();
      case Attempt attempt ->
          attempt.nodes().prefill().map(node -> node.id() + ">").orElse("")
              + attempt.nodes().decode().id();
    };
  }

  /** Its route, once it has run to its end there. */
  String served() {
    finish();
    return route();
  }

  boolean isRunning() {
    return decision.getNow(null) instanceof Attempt && !routed.isFinished();
  }

  Attempt attempt() {
    assertThat(decision.getNow(null)).as(route()).isInstanceOf(Attempt.class);
    return (Attempt) decision.join();
  }

  Refusal refusal() {
    assertThat(decision.getNow(null)).as(route()).isInstanceOf(Refusal.class);
    return (Refusal) decision.join();
  }

  Generation generation() {
    return attempt().order().generation();
  }

  /** The token that is due. Its id is its position. */
  Token due(@Nullable FinishReason finish) {
    int position = generation().tokens().length + tokensOfAttempt;
    return new Token(position, position, null, finish);
  }

  Call tokens(int count) {
    for (int i = 0; i < count; i++) {
      assertThat(send(due(null))).isInstanceOf(Verdict.Accepted.class);
    }
    return this;
  }

  void finish() {
    assertThat(send(due(FinishReason.STOP))).isInstanceOf(Verdict.Accepted.class);
    routed.close();
  }

  Call fail(Failure cause) {
    send(new Failed(cause, "it said " + cause));
    return this;
  }

  /** Gives up the attempt if the router has. */
  Call heedLoss() {
    if (attempt().lost().isDone()) {
      send(attempt().lost().join());
    }
    return this;
  }

  Verdict send(GenerationEvent event) {
    Verdict verdict = attempt().judge(event);
    if (verdict instanceof Verdict.Accepted) {
      tokensOfAttempt++;
    } else if (verdict instanceof Verdict.Broken || verdict instanceof Verdict.Moved) {
      tokensOfAttempt = 0;
      decision = routed.next();
    }
    return verdict;
  }
}
