package dev.baton.engine;

import dev.baton.engine.backend.PendingSamples;
import dev.baton.engine.backend.Samples;
import dev.baton.engine.cost.CostLearner;
import dev.baton.protocol.cost.PassShape;
import dev.baton.protocol.cost.StepTimes;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;

/**
 * Times overlapped passes, and decides when the next is queued: as late as keeps the device busy.
 * Too early, an arrival waits for one more pass; too late, the device idles. So it errs early.
 */
final class LaunchTimer {
  /** The share of a pass's expected time that is relied on. */
  private static final double SAFE_SHARE = 0.95;

  /** How much {@link #speedup} fades with each pass. */
  private static final double RECOVERY = 0.02;

  /** How much of {@link #hostNanos} is left after a pass. */
  private static final double HOST_DECAY = 0.9;

  /** For the host's jitter. */
  private static final long MARGIN_NANOS = 250_000;

  /** A launch that takes longer has waited for the device, and would wait longer if earlier. */
  private static final long MAX_HOST_NANOS = 4_000_000;

  private final CostLearner costs;
  private final InstantSource clock;

  /** The longest that the host has lately taken to choose and queue a pass. */
  private double hostNanos;

  /** The largest share by which a pass has lately beaten its expected time. */
  private double speedup;

  // Of the pass in flight.
  private PassShape shape = new PassShape(0, 0, List.of());
  private Instant began = Instant.EPOCH;
  private long expectedNanos;
  private Instant lastSeen = Instant.EPOCH;
  private boolean seenDone;

  LaunchTimer(CostLearner costs, InstantSource clock) {
    this.costs = costs;
    this.clock = clock;
  }

  /** Otherwise a pass begins as the one before it ends. */
  void startFromIdle() {
    began = clock.instant();
    lastSeen = began;
  }

  /** A forward pass has just been queued. */
  void launched() {
    double nanos = (double) lastSeen.until(clock.instant()).toNanos();
    hostNanos = Math.min(MAX_HOST_NANOS, Math.max(nanos, hostNanos * HOST_DECAY));
  }

  /** Waits until the pass that has just been sampled is about to end, or has ended. */
  void awaitTimeToQueue(PassShape running, PendingSamples samples) {
    shape = running;
    StepTimes times = costs.times();
    expectedNanos = times == null ? 0 : times.pass(shape).toNanos();
    long safeNanos = Math.round(expectedNanos * (1 - speedup) * SAFE_SHARE - hostNanos);
    Duration left = clock.instant().until(began.plusNanos(safeNanos - MARGIN_NANOS));
    seenDone = samples.isDoneWithin(left.isPositive() ? left : Duration.ZERO);
    lastSeen = clock.instant();
  }

  /** Waits for that pass, once any next one has been queued, and reports what it cost. */
  Samples awaitEnd(PendingSamples pending) {
    long unseenNanos = lastSeen.until(clock.instant()).toNanos();
    boolean missed = pending.isDoneWithin(Duration.ZERO);
    Samples samples = pending.await();
    Instant ended = missed ? likelyEnd(unseenNanos) : clock.instant();
    Duration took = began.until(ended);
    if (expectedNanos > 0) {
      double faster = 1 - (double) took.toNanos() / expectedNanos;
      speedup = Math.max(Math.max(0, faster), speedup - RECOVERY);
    }
    costs.record(shape, took);
    began = ended;
    return samples;
  }

  /** For a pass that ended while the host, for so long, was not looking. */
  private Instant likelyEnd(long unseenNanos) {
    long expected = lastSeen.until(began.plusNanos(expectedNanos)).toNanos();
    return seenDone ? lastSeen : lastSeen.plusNanos(Math.clamp(expected, 0, unseenNanos));
  }
}
