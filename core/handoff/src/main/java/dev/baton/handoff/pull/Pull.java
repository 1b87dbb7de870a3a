package dev.baton.handoff.pull;

import dev.baton.engine.Job;
import dev.baton.engine.RetryContext;
import dev.baton.engine.Ticket;
import dev.baton.handoff.Outlet;
import dev.baton.protocol.AttemptId;
import dev.baton.protocol.BlockRun;
import dev.baton.protocol.DecodeOrder;
import dev.baton.protocol.Failure;
import dev.baton.protocol.Generation;
import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.Peer;
import dev.baton.protocol.lease.LendOrder;
import dev.baton.transfer.Link;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One attempt on a decode node: reserve blocks, fill them under a {@link Loan} if the order names a
 * lender, and decode. However it ends, the blocks are released only when no read can write to them.
 */
final class Pull implements Loan.Listener {
  private enum State {
    ACTIVE,
    QUARANTINED,
    RELEASED
  }

  private final PullContext context;
  private final Links links;
  private final DecodeOrder order;
  private final Outlet<GenerationEvent> router;
  private final FirstToken firstToken;
  private State state = State.ACTIVE;
  private @Nullable Ticket ticket;
  private @Nullable LenderLink lenderLink;
  private @Nullable Loan loan;
  private Instant quarantineDeadline = Instant.MAX;

  Pull(PullContext context, Links links, DecodeOrder order, Outlet<GenerationEvent> router) {
    this.context = context;
    this.links = links;
    this.order = order;
    this.router = router;
    firstToken = new FirstToken(order.generation(), this::send);
  }

  AttemptId attempt() {
    return order.generation().attempt();
  }

  void start() {
    Consumer<GenerationEvent> events = event -> context.mailbox().execute(() -> relay(event));
    Peer lender = order.prefill();
    Job job =
        lender == null
            ? new Job.Generate(order.generation(), events)
            : new Job.Receive(
                order.generation(),
                events,
                reserved -> context.mailbox().execute(() -> onReserved(lender, reserved)));
    ticket =
        context
            .engine()
            .submit(job, new RetryContext(order.suspect(), order.yielded()), order.origin());
  }

  void requestYield() {
    giveBackIfUnbegun();
    if (state == State.ACTIVE && ticket != null) {
      ticket.requestYield(context.limits().leaseTerm());
    }
  }

  /** Ends it if its lender has not begun, rather than have it wait in that node's queue. */
  void giveBackIfUnbegun() {
    if (order.prefill() != null
        && (loan == null || (order.yielded() == null && !loan.hasStarted()))) {
      relay(new GenerationEvent.Failed(Failure.DRAINING, "its prompt had not begun"));
    }
  }

  @Override
  public void relay(GenerationEvent event) {
    if (event instanceof GenerationEvent.Token || event.isLast()) {
      firstToken.release();
    }
    send(event);
  }

  @Override
  public void prefilled(GenerationEvent.Token token) {
    firstToken.offer(token, context.clock().instant());
  }

  @Override
  public void committed(int token, Duration tail) {
    if (ticket != null && lenderLink != null) {
      ticket.resume(token, () -> context.mailbox().execute(firstToken::release));
      lenderLink.handedOff(tail);
    }
  }

  void end() {
    if (state != State.ACTIVE || ticket == null) {
      return;
    }
    router.close();
    if (loan != null) {
      loan.abandon();
    }
    if (loan != null && loan.isReading()) {
      state = State.QUARANTINED;
      quarantineDeadline = context.clock().instant().plus(context.limits().quarantine());
      ticket.quarantine();
    } else {
      state = State.RELEASED;
      ticket.release();
    }
  }

  void advance(Instant now) {
    if (loan == null || ticket == null) {
      return;
    }
    loan.checkDeadlines(now);
    firstToken.checkDeadline(now);
    if (state == State.QUARANTINED && !loan.isReading()) {
      state = State.RELEASED;
      ticket.release();
    } else if (state == State.QUARANTINED && now.isAfter(quarantineDeadline)) {
      quarantineDeadline = Instant.MAX;
      loan.closeLink();
    }
  }

  boolean isReleased() {
    return state == State.RELEASED;
  }

  private void send(GenerationEvent event) {
    if (state == State.ACTIVE) {
      router.send(event);
      if (event.isLast()) {
        end();
      }
    }
  }

  /** The lender reserves only after this node has, so that the two never wait on each other. */
  private void onReserved(Peer lender, List<BlockRun> reserved) {
    if (state != State.ACTIVE) {
      return;
    }
    lenderLink = links.meet(lender).orElse(null);
    if (lenderLink == null) {
      fail(lender, "this node already has " + Links.MAX_LINKS + " links");
    } else {
      context.await(
          lenderLink.link(),
          link -> borrow(lender, link, reserved),
          error -> fail(lender, error.getMessage()));
    }
  }

  private void fail(Peer lender, String reason) {
    relay(new GenerationEvent.Failed(Failure.HANDOFF, lender.id() + ": " + reason));
  }

  private void borrow(Peer lender, Link link, List<BlockRun> reserved) {
    if (state == State.ACTIVE) {
      Destination destination =
          new Destination(context.engine().layout(), order.generation().tokens().length, reserved);
      loan = new Loan(context, lender, link, destination, this);
      Generation generation = order.generation().within(context.engine().limits().maxModelLength());
      loan.order(
          new LendOrder(
              lender.id(),
              context.fingerprint(),
              generation,
              order.suspect(),
              order.yielded(),
              order.origin()));
    }
  }
}
