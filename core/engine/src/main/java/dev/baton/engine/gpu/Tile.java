package dev.baton.engine.gpu;

import java.nio.ByteBuffer;

/**
 * Rows [rowFrom, rowTo) of a slice against keys [keyFrom, keyTo), as tiles.cu explains it.
 *
 * @param firstToken of the slice, within the batch
 * @param firstPosition of the slice, within its sequence
 * @param table where the sequence's list of blocks would start if none were gone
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
    /** A long prompt's, on Hopper. It is never split. */
    WIDE,
    /** Any at all. */
    GENERAL,
    /** One token's. */
    TOKEN;

    int rows() {
      return this == WIDE ? AttentionShape.WIDE_ROWS : AttentionShape.TILE_ROWS;
    }

    /** Its keys start at a multiple of this, which never reaches back into an earlier block. */
    int keyAlignment(int blockSize) {
      return switch (this) {
        case WIDE -> Math.min(blockSize, AttentionShape.WIDE_KEYS);
        case GENERAL -> 1;
        case TOKEN -> AttentionShape.WARP_KEYS;
      };
    }
  }

  int rows() {
    return rowTo - rowFrom;
  }

  int keys() {
    return keyTo - keyFrom;
  }

  Tile part(int number, int from, int to) {
    return new Tile(firstToken, firstPosition, table, rowFrom, rowTo, from, to, number);
  }

  void put(ByteBuffer out) {
    out.putInt(firstToken).putInt(firstPosition).putInt(table);
    out.putInt(rowFrom).putInt(rowTo).putInt(keyFrom).putInt(keyTo).putInt(part);
  }
}
