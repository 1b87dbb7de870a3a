package dev.baton.handoff.lend;

import dev.baton.engine.Engine;
import dev.baton.engine.Job;
import dev.baton.engine.RetryContext;
import dev.baton.engine.Ticket;
import dev.baton.handoff.Cancellable;
import dev.baton.handoff.HandoffSide;
import dev.baton.handoff.NodeHealth;
import dev.baton.handoff.NodeRole;
import dev.baton.handoff.Outlet;
import dev.baton.protocol.AttemptId;
import dev.baton.protocol.BlockRun;
import dev.baton.protocol.Failure;
import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.Role;
import dev.baton.protocol.lease.Commit;
import dev.baton.protocol.lease.LeaseId;
import dev.baton.protocol.lease.LendEvent;
import dev.baton.protocol.lease.LendOrder;
import dev.baton.protocol.lease.LenderCard;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;

/**
 * Has prompts computed, or yielded sequences taken one step on, and lends their blocks. A lease
 * leaves the table before its blocks go back to the engine, so one that is still there at the
 * commit proves that they never changed.
 *
 * <p>The thread behind {@code mailbox} owns the table. It is not the engine's, so that a commit
 * never waits for a forward pass. Any thread may call the public methods.
 */
public final class Lender implements HandoffSide {
  private static final class Lease {
    final Ticket ticket;
    final Outlet<LendEvent> borrower;
    Instant expiry;
    Instant lastWritten = Instant.EPOCH;
    boolean wholePromptLent;

    Lease(Ticket ticket, Outlet<LendEvent> borrower, Instant expiry) {
      this.ticket = ticket;
      this.borrower = borrower;
      this.expiry = expiry;
    }
  }

  private final LenderCard card;
  private final Engine engine;
  private final NodeHealth health;
  private final NodeRole role;
  private final Duration term;
  private final Executor mailbox;
  private final InstantSource clock;
  private final AtomicLong serials = new AtomicLong();

  /** Bounded by the jobs that the engine admits. */
  private final Map<LeaseId, Lease> leases = new LinkedHashMap<>();

  private volatile int open;

  public Lender(
      LenderCard card,
      Engine engine,
      NodeHealth health,
      NodeRole role,
      Duration term,
      Executor mailbox,
      InstantSource clock) {
    this.card = card;
    this.engine = engine;
    this.health = health;
    this.role = role;
    this.term = term;
    this.mailbox = mailbox;
    this.clock = clock;
  }

  public Cancellable lend(LendOrder order, Outlet<LendEvent> borrower) {
    LeaseId id = new LeaseId(card.id(), order.generation().attempt(), serials.incrementAndGet());
    mailbox.execute(() -> grant(id, order, borrower));
    return () -> mailbox.execute(() -> end(id));
  }

  public CompletableFuture<Boolean> renew(LeaseId id) {
    return CompletableFuture.supplyAsync(
        () -> {
          Lease lease = leases.get(id);
          if (lease != null) {
            lease.expiry = clock.instant().plus(term);
          }
          return lease != null;
        },
        mailbox);
  }

  /** Says yes at most once for a lease. */
  public CompletableFuture<Commit> commit(LeaseId id) {
    CompletableFuture<Commit> answer = new CompletableFuture<>();
    mailbox.execute(() -> {
      Lease lease = leases.get(id);
      long now = nanos(clock.instant());
      // Decoding waits for the answer, so it leaves before the tidying up.
      answer.complete(
          lease != null && lease.wholePromptLent
              ? new Commit(true, nanos(lease.lastWritten), now)
              : new Commit(false, now, now));
      end(id);
    });
    return answer;
  }

  @Override
  public int open() {
    return open;
  }

  @Override
  public void advance(Instant now) {
    if (leases.isEmpty()) {
      return; // as on every step of a node that only decodes
    }
    leases.entrySet().stream()
        .filter(entry -> now.isAfter(entry.getValue().expiry))
        .map(Map.Entry::getKey)
        .toList()
        .forEach(id -> relay(id, failure("the lease was not renewed in time")));
  }

  @Override
  public void abort(Function<AttemptId, GenerationEvent.Failed> failure) {
    List.copyOf(leases.keySet()).forEach(id -> relay(id, failure.apply(id.attempt())));
  }

  private void grant(LeaseId id, LendOrder order, Outlet<LendEvent> borrower) {
    Optional<GenerationEvent.Failed> refusal = refusal(order);
    if (refusal.isPresent()) {
      borrower.send(new LendEvent.Relay(refusal.get()));
      borrower.close();
      return;
    }
    Job job =
        new Job.Prefill(
            order.generation(),
            event -> mailbox.execute(() -> relay(id, event)),
            run -> {
              Instant written = engine.lastPassEnded();
              mailbox.execute(() -> lent(id, run, written));
            });
    Ticket ticket =
        engine.submit(job, new RetryContext(order.suspect(), order.yielded()), order.origin());
    leases.put(id, new Lease(ticket, borrower, clock.instant().plus(term)));
    open = leases.size();
    borrower.send(new LendEvent.Granted(id, term));
  }

  private Optional<GenerationEvent.Failed> refusal(LendOrder order) {
    List<String> differences = card.fingerprint().differences(order.fingerprint());
    if (!order.lenderId().equals(card.id())) {
      return Optional.of(failure("it has restarted as " + card.id()));
    }
    if (!differences.isEmpty()) {
      return Optional.of(failure("the nodes differ in " + String.join(", ", differences)));
    }
    // The engine would call it invalid, but it is so only here.
    if (!order.generation().fits(engine.limits().maxModelLength())) {
      return Optional.of(failure("the prompt is over its --max-model-len"));
    }
    boolean forYielded = order.yielded() != null;
    return health
        .refusal(forYielded)
        .or(() -> forYielded ? Optional.empty() : role.refusal(Role.PREFILL));
  }

  private void lent(LeaseId id, BlockRun run, Instant written) {
    Lease lease = leases.get(id);
    if (lease != null) {
      lease.lastWritten = written;
      lease.borrower.send(new LendEvent.Lent(run));
    }
  }

  private void relay(LeaseId id, GenerationEvent event) {
    Lease lease = leases.get(id);
    if (lease == null) {
      return;
    }
    lease.borrower.send(new LendEvent.Relay(event));
    switch (event) {
      case GenerationEvent.Started _,
          GenerationEvent.Transferred _,
          GenerationEvent.Draining _ -> {}
      case GenerationEvent.PromptLogprobs scores when scores.finish() == null -> {}
      case GenerationEvent.Token token when token.finish() == null -> lease.wholePromptLent = true;
      case GenerationEvent.PromptLogprobs _,
          GenerationEvent.Token _,
          GenerationEvent.Yielded _,
          GenerationEvent.Failed _ ->
          end(id);
    }
  }

  private void end(LeaseId id) {
    Lease lease = leases.remove(id);
    open = leases.size();
    if (lease != null) {
      lease.ticket.release();
      lease.borrower.close();
    }
  }

  private static long nanos(Instant time) {
    return Instant.EPOCH.until(time).toNanos();
  }

  private static GenerationEvent.Failed failure(String reason) {
    return new GenerationEvent.Failed(Failure.HANDOFF, reason);
  }
}
