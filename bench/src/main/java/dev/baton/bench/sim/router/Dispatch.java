package dev.baton.bench.sim.router;

import dev.baton.handoff.Cancellable;
import dev.baton.handoff.Outlet;
import dev.baton.protocol.Failure;
import dev.baton.protocol.GenerationEvent;
import dev.baton.routing.Attempt;
import dev.baton.routing.Refusal;
import dev.baton.routing.RoutedRequest;
import dev.baton.routing.RoutingDecision;
import dev.baton.routing.cluster.Node;
import dev.baton.routing.failover.Verdict;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Carries out the attempts of one request, as its {@link RoutedRequest} decides. */
final class Dispatch {
  /** After these a node gets no work until its next status. */
  private static final Set<Failure> FAULTS =
      EnumSet.of(Failure.NODE, Failure.HANDOFF, Failure.ENGINE, Failure.PREFILL_ENGINE);

  private final Router router;
  private final RoutedRequest routed;
  private final Client client;
  private @Nullable Attempt current;
  private Cancellable stream = () -> {};
  private boolean closed;

  Dispatch(Router router, RoutedRequest routed, Client client) {
    this.router = router;
    this.routed = routed;
    this.client = client;
  }

  void next() {
    router.await(routed.next(), this::take);
  }

  void close() {
    closed = true;
    leave();
    routed.close();
  }

  private void take(RoutingDecision decision) {
    if (closed) {
      return;
    }
    switch (decision) {
      case Attempt attempt -> send(attempt);
      case Refusal refusal -> {
        close();
        client.refused(refusal);
      }
    }
  }

  private void send(Attempt attempt) {
    current = attempt;
    client.attempted(attempt);
    Node decode = attempt.nodes().decode();
    Outlet<GenerationEvent> events =
        new Outlet<>() {
          @Override
          public void send(GenerationEvent event) {
            if (event instanceof GenerationEvent.Draining) {
              router.wake(decode);
            }
            judge(attempt, event);
          }

          @Override
          public void close() {
            judge(attempt, new GenerationEvent.Failed(Failure.NODE, "its stream ended early"));
          }
        };
    stream =
        router.stream(
            decode.url(),
            (node, out) -> node.station().puller().generate(attempt.order(), out),
            events);
    router.await(attempt.lost(), failure -> judge(attempt, failure));
  }

  private void judge(Attempt attempt, GenerationEvent event) {
    if (!attempt.equals(current)) {
      return;
    }
    switch (attempt.judge(event)) {
      case Verdict.Accepted(GenerationEvent.Token token) -> {
        client.token(token, routed.cachedTokens());
        if (token.finish() != null) {
          finish();
        }
      }
      case Verdict.Scored _ -> finish();
      case Verdict.Skipped _ -> {}
      case Verdict.Broken(GenerationEvent.Failed failure) -> {
        client.broken(failure);
        if (FAULTS.contains(failure.cause())) {
          router.wake(attempt.nodes().decode());
          attempt.nodes().prefill().ifPresent(router::wake);
        }
        leave();
        next();
      }
      case Verdict.Moved _ -> {
        leave();
        next();
      }
    }
  }

  private void finish() {
    close();
    client.finished();
  }

  private void leave() {
    current = null;
    stream.cancel();
  }
}
