package dev.baton.bench.sim.router;

import dev.baton.handoff.Outlet;
import dev.baton.protocol.GenerationEvent;
import dev.baton.routing.Attempt;
import dev.baton.routing.AttemptLoop;
import dev.baton.routing.Refusal;
import dev.baton.routing.RoutedRequest;
import dev.baton.routing.cluster.Node;
import dev.baton.routing.failover.Verdict;
import java.util.function.Consumer;

/** Connects one request's {@link AttemptLoop} to the simulated network and to its client. */
record Dispatch(Router router, RoutedRequest request, Client client)
    implements AttemptLoop.Transport, AttemptLoop.Listener {
  @Override
  public Runnable send(Attempt attempt, Consumer<GenerationEvent> events) {
    Outlet<GenerationEvent> reader =
        new Outlet<>() {
          @Override
          public void send(GenerationEvent event) {
            events.accept(event);
          }

          @Override
          public void close() {
            events.accept(AttemptLoop.ENDED_EARLY);
          }
        };
    return router.stream(
            attempt.nodes().decode().url(),
            (node, out) -> node.service().puller().generate(attempt.order(), out),
            reader)
        ::cancel;
  }

  @Override
  public void wake(Node node) {
    router.wake(node);
  }

  @Override
  public void placed(Attempt attempt) {
    client.attempted(attempt);
  }

  @Override
  public void judged(Attempt attempt, GenerationEvent event, Verdict verdict) {
    if (verdict instanceof Verdict.Accepted(GenerationEvent.Token token)) {
      client.token(token, request.cachedTokens());
    } else if (verdict instanceof Verdict.Broken(GenerationEvent.Failed failure)) {
      client.broken(failure);
    }
  }

  @Override
  public void finished() {
    client.finished();
  }

  @Override
  public void refused(Refusal refusal) {
    client.refused(refusal);
  }
}
