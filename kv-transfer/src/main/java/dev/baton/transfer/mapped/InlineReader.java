package dev.baton.transfer.mapped;

import dev.baton.transfer.Range;
import dev.baton.transfer.RangeList;
import dev.baton.transfer.read.Piece;
import dev.baton.transfer.read.ReadQueue;
import dev.baton.transfer.read.Region;
import dev.baton.transfer.read.Route;
import dev.baton.transfer.read.SignalPool;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;

/**
 * Copies short reads of host memory on their callers' threads. While a forward pass has the cores,
 * a thread that is woken may wait milliseconds for one. A read that would have to wait, for a
 * signal or for another caller, is left to the route's thread.
 */
final class InlineReader implements Route.Submitter {
  /** About half a millisecond. From this size on, the host's gatherer waits for other threads. */
  private static final long LONG_READ_BYTES = 8 << 20;

  /** Enough for the JIT's first tier. */
  private static final int WARM_UP_READS = 400;

  private final ReadQueue reads;
  private final SignalPool signals;
  private final Consumer<Piece> copier;
  private final Semaphore turn = new Semaphore(1);

  /** {@code copier} hands each piece back to {@code reads}, and does not throw. */
  InlineReader(ReadQueue reads, SignalPool signals, Consumer<Piece> copier) {
    this.reads = reads;
    this.signals = signals;
    this.copier = copier;
  }

  @Override
  public CompletableFuture<Void> submit(Region region, RangeList ranges) {
    if (ranges.bytes() >= LONG_READ_BYTES || !tryBegin()) {
      return reads.submit(region, ranges);
    }
    try {
      return reads.submitTo(copier, region, ranges);
    } finally {
      signals.release();
      turn.release();
    }
  }

  /** Reads into the probe's buffer at an offset whose bytes nobody wants. */
  void warmUp(long scratchOffset) {
    RangeList oneByte = RangeList.of(new Range(0, scratchOffset, 1));
    for (int i = 0; i < WARM_UP_READS; i++) {
      var _ = submit(Region.PROBE, oneByte);
    }
  }

  /** Waits for the copy that a caller may be doing, and lets none follow it. */
  void awaitLastCopy() {
    turn.acquireUninterruptibly();
  }

  private boolean tryBegin() {
    if (!turn.tryAcquire()) {
      return false;
    }
    boolean hasSignal = signals.tryAcquire();
    if (!hasSignal) {
      turn.release();
    }
    return hasSignal;
  }
}
