package dev.baton.transfer.read;

import dev.baton.transfer.Range;

/** One copy. Whoever takes it from a {@link ReadQueue} must hand it back once it has stopped. */
public final class Piece {
  final Read read;
  private final Range range;

  Piece(Read read, Range range) {
    this.read = read;
    this.range = range;
  }

  public Range range() {
    return range;
  }
}
