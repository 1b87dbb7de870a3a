package dev.baton.transfer.read;

import dev.baton.transfer.Range;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;

/** One caller's read, guarded by its queue's lock. */
final class Read {
  final CompletableFuture<Void> result = new CompletableFuture<>();
  private final Deque<Range> uncut;
  private long bytesCut;
  private int piecesInFlight;

  Read(Deque<Range> ranges) {
    uncut = ranges;
  }

  Piece cut(long maxBytes) {
    Range range = uncut.removeFirst();
    if (range.bytes() > maxBytes) {
      uncut.addFirst(
          new Range(
              range.remoteOffset() + maxBytes,
              range.localOffset() + maxBytes,
              range.bytes() - maxBytes));
      range = new Range(range.remoteOffset(), range.localOffset(), maxBytes);
    }
    bytesCut += range.bytes();
    piecesInFlight++;
    return new Piece(this, range);
  }

  void pieceStopped() {
    piecesInFlight--;
  }

  boolean hasUncut() {
    return !uncut.isEmpty();
  }

  boolean hasInFlight() {
    return piecesInFlight > 0;
  }

  long bytesCut() {
    return bytesCut;
  }
}
