package dev.baton.transfer.read;

import dev.baton.transfer.RangeList;
import java.util.concurrent.CompletableFuture;

/** One read on one route, guarded by its queue's lock. */
final class Read {
  final CompletableFuture<Void> result = new CompletableFuture<>();
  final Region region;
  final RangeList ranges;
  private long bytesCut;
  private int piecesInFlight;

  Read(Region region, RangeList ranges) {
    this.region = region;
    this.ranges = ranges;
  }

  Piece cut(long maxBytes, int maxRanges) {
    Piece piece = new Piece(this, bytesCut, maxBytes, maxRanges);
    bytesCut += piece.bytes();
    piecesInFlight++;
    return piece;
  }

  void pieceStopped() {
    piecesInFlight--;
  }

  boolean hasUncut() {
    return bytesCut < ranges.bytes();
  }

  boolean hasInFlight() {
    return piecesInFlight > 0;
  }
}
