package dev.baton.handoff.pull;

import dev.baton.handoff.Cancellable;
import dev.baton.handoff.HandoffSide;
import dev.baton.handoff.NodeHealth;
import dev.baton.handoff.NodeRole;
import dev.baton.handoff.Outlet;
import dev.baton.protocol.AttemptId;
import dev.baton.protocol.DecodeOrder;
import dev.baton.protocol.Failure;
import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.GenerationEvent.Failed;
import dev.baton.protocol.LinkStatus;
import dev.baton.protocol.Peer;
import dev.baton.protocol.Role;
import dev.baton.transfer.Transfer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Carries out routers' orders on a decode node. The thread behind the context's mailbox owns every
 * pull; any thread may call the methods that are not those of a {@link HandoffSide}.
 */
public final class Puller implements HandoffSide {
  private final String nodeId;
  private final PullContext context;
  private final NodeHealth health;
  private final NodeRole role;
  private final Links links;

  /** Bounded by the jobs that the engine admits. */
  private final List<Pull> pulls = new ArrayList<>();

  public Puller(
      String nodeId, PullContext context, NodeHealth health, NodeRole role, Transfer transfer) {
    this.nodeId = nodeId;
    this.context = context;
    this.health = health;
    this.role = role;
    links = new Links(context, transfer);
  }

  public Cancellable generate(DecodeOrder order, Outlet<GenerationEvent> router) {
    Pull pull = new Pull(context, links, order, router);
    context
        .mailbox()
        .execute(() -> {
          Optional<Failed> refusal = refusal(order);
          if (refusal.isPresent()) {
            router.send(refusal.get());
            router.close();
          } else {
            pulls.add(pull);
            pull.start();
          }
        });
    return () -> context.mailbox().execute(pull::end);
  }

  /** Has the attempt end so that another node can go on with it. Its stream tells how it went. */
  public void requestYield(AttemptId attempt) {
    context
        .mailbox()
        .execute(() ->
            pulls.stream()
                .filter(pull -> pull.attempt().equals(attempt))
                .forEach(Pull::requestYield));
  }

  /** Tells every open stream that it should move. Only the owning thread calls it. */
  public void announceDrain() {
    pulls.forEach(pull -> pull.relay(new GenerationEvent.Draining()));
  }

  /**
   * For a node that has begun to lend. Blocks that it kept for a prompt in its lender's queue could
   * be what that lender's own pulls wait for, once the two have swapped roles. Only the owning
   * thread calls it.
   */
  public void stopPulling() {
    pulls.forEach(Pull::giveBackIfUnbegun);
    announceDrain();
  }

  /** Links to those of the lenders that are new. */
  public void meet(List<Peer> lenders) {
    context.mailbox().execute(() -> lenders.forEach(links::meet));
  }

  public List<LinkStatus> links() {
    return links.status(nodeId);
  }

  @Override
  public int open() {
    return pulls.size();
  }

  @Override
  public void advance(Instant now) {
    links.advance(now);
    pulls.forEach(pull -> pull.advance(now));
    pulls.removeIf(Pull::isReleased);
  }

  @Override
  public void abort(Function<AttemptId, Failed> failure) {
    pulls.forEach(pull -> pull.relay(failure.apply(pull.attempt())));
  }

  private Optional<Failed> refusal(DecodeOrder order) {
    if (!order.decodeId().equals(nodeId)) {
      return Optional.of(new Failed(Failure.NODE, "the node has restarted as " + nodeId));
    }
    boolean takesBack = order.prefill() == null && order.yielded() != null;
    return health
        .refusal(takesBack)
        .or(() -> takesBack ? Optional.empty() : role.refusal(Role.DECODE));
  }
}
