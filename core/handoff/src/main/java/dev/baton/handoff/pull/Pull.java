package dev.baton.handoff.pull;

import dev.baton.engine.Job;
import dev.baton.engine.Ticket;
import dev.baton.handoff.Outlet;
import dev.baton.protocol.BlockRun;
import dev.baton.protocol.Failure;
import dev.baton.protocol.Generation;
import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.Peer;
import dev.baton.transfer.Link;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One attempt whose prompt another node computes: reserve blocks, fill them under a {@link Loan},
 * and decode. However it ends, the blocks are released only when no read can write to them.
 */
final class Pull implements Loan.Listener {
  private enum State {
    ACTIVE,
    QUARANTINED,
    RELEASED
  }

  private final PullContext context;
  private final Links links;
  private final Generation generation;
  private final Peer lender;
  private final Outlet<GenerationEvent> router;
  private State state = State.ACTIVE;
  private @Nullable Ticket ticket;
  private @Nullable Partner partner;
  private @Nullable Loan loan;
  private Instant quarantineDeadline = Instant.MAX;

  Pull(
      PullContext context,
      Links links,
      Generation generation,
      Peer lender,
      Outlet<GenerationEvent> router) {
    this.context = context;
    this.links = links;
    this.generation = generation;
    this.lender = lender;
    this.router = router;
  }

  void start() {
    Job job =
        new Job.Receive(
            generation,
            event -> context.mailbox().execute(() -> relay(event)),
            reserved -> context.mailbox().execute(() -> onReserved(reserved)));
    ticket = context.engine().submit(job);
  }

  @Override
  public void relay(GenerationEvent event) {
    if (state == State.ACTIVE) {
      router.send(event);
      if (event.isLast()) {
        end();
      }
    }
  }

  @Override
  public void committed(int firstToken, Duration tail) {
    if (ticket != null && partner != null) {
      ticket.resume(firstToken);
      partner.handedOff(tail);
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

  /** The lender reserves only after this node has, so that the two never wait on each other. */
  private void onReserved(BlockRun reserved) {
    if (state != State.ACTIVE) {
      return;
    }
    partner = links.meet(lender).orElse(null);
    if (partner == null) {
      fail("this node already has " + Links.MAX_LINKS + " links");
    } else {
      context.await(
          partner.link(), link -> borrow(link, reserved), error -> fail(error.getMessage()));
    }
  }

  private void fail(String reason) {
    relay(new GenerationEvent.Failed(Failure.HANDOFF, lender.id() + ": " + reason));
  }

  private void borrow(Link link, BlockRun reserved) {
    if (state == State.ACTIVE) {
      loan = new Loan(context, lender, link, reserved, this);
      loan.order(generation.within(context.engine().limits().maxModelLength()));
    }
  }
}
