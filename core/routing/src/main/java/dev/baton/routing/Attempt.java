package dev.baton.routing;

import dev.baton.protocol.DecodeOrder;
import dev.baton.protocol.Failure;
import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.GenerationEvent.Failed;
import dev.baton.protocol.GenerationEvent.Started;
import dev.baton.protocol.GenerationEvent.Token;
import dev.baton.routing.cluster.Cluster;
import dev.baton.routing.failover.AttemptLedger;
import dev.baton.routing.failover.RelayLedger;
import dev.baton.routing.failover.Verdict;
import dev.baton.routing.placement.Assignment;
import dev.baton.routing.placement.Booking;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * One order to a decode node, and the judge of what comes back. Foreign workers get no order and
 * answer the client themselves, so of their events only failures are judged. Thread-safe.
 */
public final class Attempt implements RoutingDecision {
  private final RoutedRequest routed;
  private final AdmissionQueue queue;
  private final Booking booking;
  private final @Nullable DecodeOrder order;
  private final @Nullable Failure retryOf;
  private final CompletableFuture<Failed> lost = new CompletableFuture<>();
  private final AtomicInteger tokens = new AtomicInteger();

  private volatile long heardNanos;
  private volatile boolean relaying;
  private volatile boolean paused;

  // Guarded by the router's lock.
  private boolean outlivesItsNode;
  private boolean computed;
  private boolean abandoned;
  private @Nullable Booking target;
  private long askedToYieldNanos;

  Attempt(RoutedRequest routed, AdmissionQueue queue, Booking booking, @Nullable Failure retryOf) {
    this.routed = routed;
    this.queue = queue;
    this.booking = booking;
    this.order =
        routed.ledger() instanceof AttemptLedger ledger
            ? ledger.begin(booking.nodes(), routed.origin())
            : null;
    this.retryOf = retryOf;
    this.heardNanos = queue.monitor().now();
  }

  public DecodeOrder order() {
    return Objects.requireNonNull(order);
  }

  public Assignment nodes() {
    return booking.nodes();
  }

  /** What ended the attempt before this one, unless there was none or it was yielded. */
  public Optional<Failure> retryOf() {
    return Optional.ofNullable(retryOf);
  }

  /** Completes if the stream is not worth waiting for. Close it, and judge this failure. */
  CompletableFuture<Failed> lost() {
    return lost;
  }

  /**
   * Takes each of the node's events in order, and a failure if the stream breaks or ends. Tokens in
   * the middle of an answer do not take the router's lock.
   */
  Verdict judge(GenerationEvent event) {
    Monitor monitor = queue.monitor();
    long now = monitor.now();
    if (!(event instanceof Failed)) {
      heard(now);
    }
    Verdict verdict =
        switch (routed.ledger()) {
          case AttemptLedger ledger -> ledger.judge(order().generation().attempt(), event);
          case RelayLedger ledger -> ledger.judge(event, nodes(), relaying);
        };
    switch (verdict) {
      case Verdict.Accepted(Token token) -> {
        int count = tokens.incrementAndGet();
        if (count <= 2 || token.finish() != null) {
          monitor.run(() -> advanced(count, token.finish() != null, now));
        }
      }
      case Verdict.Scored _ -> monitor.run(() -> advanced(1, true, now));
      case Verdict.Broken(Failed failure) -> monitor.run(() -> broke(failure.cause(), now));
      case Verdict.Moved _ -> monitor.run(() -> routed.yielded(booking.decode()));
      case Verdict.Skipped _ -> {
        if (event instanceof Started(int cachedTokens)) {
          monitor.run(() -> booking.started(cachedTokens, now));
        }
      }
    }
    return verdict;
  }

  /** A foreign prefill worker has answered, and is needed no longer. */
  public void prefilled() {
    Monitor monitor = queue.monitor();
    monitor.run(() -> computed(monitor.now()));
  }

  /**
   * Asks whether a part of a foreign worker's answer may go to the client. Once one has, there is
   * no other attempt. Only the first takes the router's lock.
   *
   * @return false if the attempt has just been given up
   */
  public boolean relay() {
    Monitor monitor = queue.monitor();
    long now = monitor.now();
    heard(now);
    return relaying || monitor.call(() -> beginRelaying(now));
  }

  /** While the router reads nothing because its client is behind, silence is no fault. */
  public void pause(boolean on) {
    heardNanos = queue.monitor().now();
    paused = on;
  }

  private boolean beginRelaying(long now) {
    if (!abandoned) {
      relaying = true;
      computed(now);
      booking.succeeded();
    }
    return relaying;
  }

  private void heard(long now) {
    heardNanos = now;
    booking.decode().health().sawLife(now);
  }

  /** After a hand-off the first token is the lender's, and only the second shows that it worked. */
  private void advanced(int count, boolean last, long now) {
    computed(now);
    if (last || count > 1 || booking.lender().isEmpty()) {
      booking.succeeded();
    }
    if (last) {
      release();
      queue.serve();
    }
  }

  private void computed(long now) {
    computed = true;
    booking.computed(now);
  }

  private void broke(Failure cause, long now) {
    booking.failed(cause, now);
    routed.failed(cause, tokens.get() > 0);
    release();
    queue.serve();
  }

  boolean isSilentFor(Duration limit, long nowNanos) {
    return !paused && nowNanos - heardNanos >= limit.toNanos();
  }

  /**
   * Whether it still flows although its node is down. A foreign worker that is stopping refuses
   * connections and finishes its streams.
   */
  boolean outlivesItsNode(long nowNanos) {
    if (relaying && !outlivesItsNode) {
      outlivesItsNode = true;
      heardNanos = nowNanos;
    }
    return relaying && !isSilentFor(Cluster.SILENCE_LIMIT, nowNanos);
  }

  RoutedRequest routed() {
    return routed;
  }

  Booking booking() {
    return booking;
  }

  /** After the first token, or in a move, only the decode node knows if it needs its lender. */
  boolean awaitsLender() {
    return !computed && !nodes().isMove();
  }

  boolean isAbandoned() {
    return abandoned;
  }

  void abandon(Failure cause, String message) {
    abandoned = true;
    queue.monitor().completeLater(lost, new Failed(cause, message));
  }

  boolean wasAskedToYieldSince(long nanos) {
    return target != null && askedToYieldNanos - nanos > 0;
  }

  /** The room on the target is kept until the next attempt is placed. */
  Move askToYield(Booking reserved, long nowNanos) {
    target = reserved;
    askedToYieldNanos = nowNanos;
    return new Move(nodes().decode().url(), order().generation().attempt());
  }

  void releaseTarget() {
    if (target != null) {
      target.release();
      target = null;
    }
  }

  void release() {
    releaseTarget();
    booking.release();
    queue.ended(this, computed);
  }
}
