package dev.baton.transfer.read;

import dev.baton.transfer.Range;
import dev.baton.transfer.TransferException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One link's reads. Any thread submits them, and the path's thread takes them a piece at a time and
 * in turn, so that a long read does not hold up a short one. A read completes only when all its
 * pieces have been handed back, and never under the lock.
 */
public final class ReadQueue {
  /** Several chunks for each sequence that a node can be pulling at once. */
  static final int MAX_READS = 4096;

  private final long remoteBytes;
  private final long localBytes;
  private final long maxPieceBytes;
  private final Runnable wake;
  private final Meter meter = new Meter();
  private final Deque<Read> turns = new ArrayDeque<>();
  private final CompletableFuture<Void> closed = new CompletableFuture<>();
  private volatile @Nullable TransferException failure;

  /** Lets a spinning thread look for work without taking the lock from those who bring it. */
  private volatile boolean hasTurns;

  /** {@code wake} tells the path's thread of a new read or of the close, and must not block. */
  public ReadQueue(long remoteBytes, long localBytes, long maxPieceBytes, Runnable wake) {
    this.remoteBytes = remoteBytes;
    this.localBytes = localBytes;
    this.maxPieceBytes = maxPieceBytes;
    this.wake = wake;
  }

  public CompletableFuture<Void> submit(List<Range> ranges) {
    try {
      Ranges.check(ranges, remoteBytes, localBytes);
      Read read = new Read(Ranges.merge(ranges));
      if (!admit(read)) {
        return CompletableFuture.completedFuture(null);
      }
      wake.run();
      return read.result;
    } catch (TransferException e) {
      return CompletableFuture.failedFuture(e);
    }
  }

  private synchronized boolean admit(Read read) {
    TransferException cause = failure;
    if (cause != null) {
      throw cause;
    }
    if (meter.unfinished() >= MAX_READS) {
      throw new TransferException("the link already has " + MAX_READS + " unfinished reads");
    }
    if (!read.hasUncut()) {
      return false;
    }
    meter.began(System.nanoTime());
    turns.add(read);
    hasTurns = true;
    return true;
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
      Piece piece = read.cut(maxPieceBytes);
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
      meter.ended(System.nanoTime(), cause == null ? read.bytesCut() : 0);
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
    closed.complete(null);
    wake.run();
    still.forEach(read -> read.result.completeExceptionally(cause));
  }

  public boolean isOpen() {
    return failure == null;
  }

  /** Runs the action when the queue closes, or now if it has. */
  public void onClose(Runnable action) {
    var _ = closed.thenRun(action);
  }

  public Meter meter() {
    return meter;
  }
}
