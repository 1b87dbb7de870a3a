package dev.baton.routing;

import dev.baton.protocol.Failure;
import dev.baton.protocol.Logprobs;
import dev.baton.protocol.Origin;
import dev.baton.routing.admission.WaitingLine;
import dev.baton.routing.cluster.Member;
import dev.baton.routing.failover.AttemptLedger;
import dev.baton.routing.failover.Ledger;
import dev.baton.routing.index.PromptHashes;
import dev.baton.routing.load.Worker;
import dev.baton.routing.placement.Booking;
import dev.baton.routing.placement.Demand;
import dev.baton.routing.placement.Site;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One choice's way through the cluster: waits and attempts, until it ends. Thread-safe. */
public final class RoutedRequest implements AutoCloseable {
  private final AdmissionQueue queue;
  private final Ledger ledger;
  private final PromptHashes prompt;
  private final Origin origin;
  private final long arrival;
  private final boolean follower;

  // Guarded by the router's lock.
  private @Nullable Site site;
  private @Nullable Attempt attempt;
  private @Nullable QueueEntry entry;
  private @Nullable Worker parkedOn;
  private @Nullable Failure retryOf;
  private boolean keepsDeadline;
  private long waitingSinceNanos;
  private boolean closed;

  RoutedRequest(
      AdmissionQueue queue,
      Ledger ledger,
      PromptHashes prompt,
      Origin origin,
      long arrival,
      @Nullable Site site) {
    this.queue = queue;
    this.ledger = ledger;
    this.prompt = prompt;
    this.origin = origin;
    this.arrival = arrival;
    this.site = site;
    this.follower = site != null;
  }

  /**
   * The next attempt, once there is room for it. Call it at the start, and after each verdict that
   * ends an attempt but not the answer. The future never completes once this is closed.
   */
  public CompletableFuture<RoutingDecision> next() {
    CompletableFuture<RoutingDecision> decision = new CompletableFuture<>();
    queue.monitor().run(() -> ask(decision));
    return decision;
  }

  boolean isFinished() {
    return ledger.isFinished();
  }

  /** See {@link AttemptLedger#cachedTokens}. */
  public int cachedTokens() {
    return attemptLedger().cachedTokens();
  }

  /** See {@link AttemptLedger#promptLogprobs}. */
  public List<Logprobs> promptLogprobs() {
    return attemptLedger().promptLogprobs();
  }

  /** Leaves the queue and frees the nodes. It counts against none of them. */
  @Override
  public void close() {
    queue
        .monitor()
        .run(() -> {
          closed = true;
          leave();
          queue.serve();
        });
  }

  private void ask(CompletableFuture<RoutingDecision> decision) {
    if (closed) {
      return;
    }
    if (ledger.isFinished()) {
      throw new IllegalStateException("the answer is finished");
    }
    leave();
    long now = queue.monitor().now();
    if (!keepsDeadline) {
      waitingSinceNanos = now;
    }
    Demand demand = demand();
    // A later choice of a request belongs to an answer that has begun.
    boolean begun = demand.urgency() != Demand.Urgency.NEW;
    boolean interrupted = begun && retryOf != Failure.PREEMPTED;
    WaitingLine.Place place =
        new WaitingLine.Place(origin, follower || begun, interrupted, arrival, demand.tokens());
    entry = new QueueEntry(this, demand, place, waitingSinceNanos, decision);
    queue.enter(entry, keepsDeadline);
  }

  private void leave() {
    if (entry != null) {
      queue.leave(entry);
      entry = null;
    }
    if (attempt != null) {
      attempt.release();
      attempt = null;
    }
  }

  Attempt begin(Booking booking) {
    site = null;
    attempt = new Attempt(this, queue, booking, retryOf);
    return attempt;
  }

  /** Being turned away costs no attempt, so it is the first wait's deadline that ends it. */
  void failed(Failure cause, boolean progressed) {
    retryOf = cause;
    keepsDeadline =
        !progressed
            && switch (cause) {
              case BUSY, PREFILL_BUSY, DRAINING, PREFILL_DRAINING -> true;
              case INVALID, PREEMPTED, ENGINE, PREFILL_ENGINE, HANDOFF, NODE -> false;
            };
  }

  void yielded(Worker lender) {
    parkedOn = lender;
    retryOf = null;
    keepsDeadline = false;
  }

  /** The node that has this choice's KV parked, if it is still up. */
  Optional<Worker> parkedOn() {
    return Optional.ofNullable(parkedOn)
        .filter(worker -> ledger.isParked() && worker.state() != Member.State.DOWN);
  }

  @Nullable Site site() {
    return site;
  }

  Origin origin() {
    return origin;
  }

  Demand demand() {
    return ledger.demand(origin, prompt);
  }

  Ledger ledger() {
    return ledger;
  }

  /** A request that is relayed has none. */
  private AttemptLedger attemptLedger() {
    return (AttemptLedger) ledger;
  }
}
