package dev.baton.transfer.read;

import dev.baton.transfer.Fault;
import dev.baton.transfer.RangeList;
import dev.baton.transfer.TransferException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One route's reads, which its link bounds. Any thread submits them, and the route's thread takes
 * them a piece at a time and in turn, so that a long read does not hold up a short one. A read
 * completes only when all its pieces have been handed back, and never under the lock.
 */
public final class ReadQueue {
  /** A probe may have to wait for a kernel to be compiled, or for an RDMA connection. */
  private static final Duration PROBE_TIMEOUT = Duration.ofSeconds(10);

  private final long maxPieceBytes;
  private final int maxPieceRanges;
  private final Runnable wake;
  private final Meter meter = new Meter();
  private final Deque<Read> turns = new ArrayDeque<>();
  private final CompletableFuture<TransferException> closed = new CompletableFuture<>();
  private volatile @Nullable TransferException failure;

  /** Lets a spinning thread look for work without taking the lock from those who bring it. */
  private volatile boolean hasTurns;

  /** {@code wake} tells the route's thread of a new read or of the close, and must not block. */
  public ReadQueue(long maxPieceBytes, int maxPieceRanges, Runnable wake) {
    this.maxPieceBytes = maxPieceBytes;
    this.maxPieceRanges = maxPieceRanges;
    this.wake = wake;
  }

  /** The ranges are not empty, and lie within the region on both sides. */
  public CompletableFuture<Void> submit(Region region, RangeList ranges) {
    Read read = new Read(region, ranges);
    synchronized (this) {
      TransferException cause = failure;
      if (cause != null) {
        return CompletableFuture.failedFuture(cause);
      }
      meter.began(System.nanoTime());
      turns.add(read);
      hasTurns = true;
    }
    wake.run();
    return read.result;
  }

  /** Gives the whole read to {@code copier} on this thread, which hands it back as any piece. */
  public CompletableFuture<Void> submitTo(Consumer<Piece> copier, Region region, RangeList ranges) {
    Read read = new Read(region, ranges);
    Piece whole;
    synchronized (this) {
      TransferException cause = failure;
      if (cause != null) {
        return CompletableFuture.failedFuture(cause);
      }
      meter.began(System.nanoTime());
      whole = read.cut(ranges.bytes(), ranges.size());
    }
    copier.accept(whole);
    return read.result;
  }

  /**
   * Submits a probe, and blocks until it has stopped. At a deadline it closes the queue.
   *
   * @throws TransferException if it failed
   */
  public void readNow(Region region, RangeList ranges) {
    CompletableFuture<Void> read = submit(region, ranges);
    try {
      read.copy().orTimeout(PROBE_TIMEOUT.toSeconds(), TimeUnit.SECONDS).join();
    } catch (CompletionException e) {
      close(
          new TransferException(
              Fault.PATH_FAILED, "a probe got no answer in " + PROBE_TIMEOUT.toSeconds() + " s"));
      throw TransferException.of(read.handle((_, error) -> error != null ? error : e).join());
    }
  }

  public long maxPieceBytes() {
    return maxPieceBytes;
  }

  public boolean hasNext() {
    return hasTurns;
  }

  /** The next piece to copy, or null if there is none for now. */
  public @Nullable Piece next() {
    if (!hasTurns) {
      return null;
    }
    synchronized (this) {
      Read read = turns.poll();
      if (read == null) {
        return null;
      }
      Piece piece = read.cut(maxPieceBytes, maxPieceRanges);
      if (read.hasUncut()) {
        turns.add(read);
      }
      hasTurns = !turns.isEmpty();
      return piece;
    }
  }

  /** Hands back a piece that can write no more. If its copy failed, close the queue first. */
  public void stopped(Piece piece) {
    Read read = piece.read;
    TransferException cause;
    synchronized (this) {
      read.pieceStopped();
      cause = failure;
      if (read.hasInFlight() || (cause == null && read.hasUncut())) {
        return;
      }
      meter.ended(System.nanoTime(), cause == null ? read.ranges.bytes() : 0);
    }
    if (cause == null) {
      read.result.complete(null);
    } else {
      read.result.completeExceptionally(cause);
    }
  }

  /** Fails each read as soon as it has no piece in flight. The first cause stands. */
  public void close(TransferException cause) {
    List<Read> still = new ArrayList<>();
    synchronized (this) {
      if (failure != null) {
        return;
      }
      failure = cause;
      for (Read read : turns) {
        if (!read.hasInFlight()) {
          meter.ended(System.nanoTime(), 0);
          still.add(read);
        }
      }
      turns.clear();
      hasTurns = false;
    }
    closed.complete(cause);
    wake.run();
    still.forEach(read -> read.result.completeExceptionally(cause));
  }

  public boolean isOpen() {
    return failure == null;
  }

  /** Why it is closed, or null while it is open. */
  public @Nullable TransferException failure() {
    return failure;
  }

  /** Runs the action when the queue closes, or now if it has. */
  public void onClose(Consumer<TransferException> action) {
    var _ = closed.thenAccept(action);
  }

  public Meter meter() {
    return meter;
  }
}
