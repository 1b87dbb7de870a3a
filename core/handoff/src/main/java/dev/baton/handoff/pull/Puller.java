package dev.baton.handoff.pull;

import dev.baton.engine.Job;
import dev.baton.engine.agent.Agent;
import dev.baton.handoff.Cancellable;
import dev.baton.handoff.Outlet;
import dev.baton.protocol.DecodeOrder;
import dev.baton.protocol.Failure;
import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.LinkStatus;
import dev.baton.protocol.Peer;
import dev.baton.transfer.Transfer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/**
 * Carries out a router's orders on a decode node. The thread behind the context's mailbox owns
 * every pull; any thread may call {@link #generate}, {@link #meet} and {@link #links}.
 */
public final class Puller implements Agent {
  private final String nodeId;
  private final PullContext context;
  private final Links links;

  /** Bounded by the jobs that the engine admits. */
  private final List<Pull> pulls = new ArrayList<>();

  public Puller(String nodeId, PullContext context, Transfer transfer) {
    this.nodeId = nodeId;
    this.context = context;
    links = new Links(context, transfer);
  }

  public Cancellable generate(DecodeOrder order, Outlet<GenerationEvent> router) {
    if (!order.decodeId().equals(nodeId)) {
      router.send(new GenerationEvent.Failed(Failure.NODE, "the node has restarted as " + nodeId));
      router.close();
      return () -> {};
    }
    Peer lender = order.prefill();
    if (lender == null) {
      return generateLocally(order, router);
    }
    Pull pull = new Pull(context, links, order.generation(), lender, router);
    context
        .mailbox()
        .execute(() -> {
          pulls.add(pull);
          pull.start();
        });
    return () -> context.mailbox().execute(pull::end);
  }

  /** Links to those of the prefill nodes that are new. */
  public void meet(List<Peer> prefills) {
    context.mailbox().execute(() -> prefills.forEach(links::meet));
  }

  public List<LinkStatus> links() {
    return links.status(nodeId);
  }

  @Override
  public boolean work() {
    Instant now = context.clock().instant();
    links.advance(now);
    pulls.forEach(pull -> pull.advance(now));
    pulls.removeIf(Pull::isReleased);
    return false;
  }

  @Override
  public void stop(String reason) {
    pulls.forEach(pull -> pull.relay(new GenerationEvent.Failed(Failure.NODE, reason)));
  }

  private Cancellable generateLocally(DecodeOrder order, Outlet<GenerationEvent> router) {
    Job job =
        new Job.Generate(
            order.generation(),
            event -> {
              router.send(event);
              if (event.isLast()) {
                router.close();
              }
            });
    return context.engine().submit(job)::release;
  }
}
