package dev.baton.engine.gpu;

import java.nio.ByteBuffer;

/**
 * Rows [rowFrom, rowTo) of a slice against keys [keyFrom, keyTo), as tiles.cu explains it.
 *
 * @param firstToken of the slice, within the batch
 * @param firstPosition of the slice, within its sequence
 * @param table where the sequence's blocks are listed
 * @param part where it leaves a partial result, or {@link #WHOLE}
 */
record Tile(
    int firstToken,
    int firstPosition,
    int table,
    int rowFrom,
    int rowTo,
    int keyFrom,
    int keyTo,
    int part) {
  static final int BYTES = 8 * Integer.BYTES;
  static final int WHOLE = -1;

  /** Its group of threads does nothing. */
  static final Tile EMPTY = new Tile(0, 0, 0, 0, 0, 0, 0, WHOLE);

  /** Each has a kernel of its own, and they are launched in this order. */
  enum Kind {
    /** A long prompt's, on Hopper. It starts at the first key and is never split. */
    WIDE,
    /** Any at all. */
    GENERAL,
    /** One token's. Its keys start at a multiple of 16. */
    TOKEN;

    int rows() {
      return this == WIDE ? Shape.WIDE_ROWS : Shape.TILE_ROWS;
    }
  }

  int rows() {
    return rowTo - rowFrom;
  }

  Tile part(int number, int from, int to) {
    return new Tile(firstToken, firstPosition, table, rowFrom, rowTo, from, to, number);
  }

  void put(ByteBuffer out) {
    out.putInt(firstToken).putInt(firstPosition).putInt(table);
    out.putInt(rowFrom).putInt(rowTo).putInt(keyFrom).putInt(keyTo).putInt(part);
  }
}
