package dev.baton.engine.gpu;

import java.nio.ByteBuffer;

/**
 * Rows [rowFrom, rowTo) of a slice against keys [keyFrom, keyTo), as tiles.cu explains it.
 *
 * @param firstToken of the slice, within the batch
 * @param firstPosition of the slice, within its sequence
 * @param table where the sequence's list of blocks would start if none were gone
 * @param partial where its partial results start, or {@link #WHOLE}
 */
record Tile(
    int firstToken,
    int firstPosition,
    int table,
    int rowFrom,
    int rowTo,
    int keyFrom,
    int keyTo,
    int partial) {
  static final int BYTES = 8 * Integer.BYTES;
  static final int WHOLE = -1;

  /** Its group of threads does nothing. */
  static final Tile EMPTY = new Tile(0, 0, 0, 0, 0, 0, 0, WHOLE);

  /** Each has a launch of its own. */
  enum Kind {
    /** One token's, which is bound by memory. */
    TOKEN,
    /** Several tokens'. */
    PROMPT
  }

  int rows() {
    return rowTo - rowFrom;
  }

  int keys() {
    return keyTo - keyFrom;
  }

  Tile part(int firstPartial, int from, int to) {
    return new Tile(firstToken, firstPosition, table, rowFrom, rowTo, from, to, firstPartial);
  }

  void put(ByteBuffer out) {
    out.putInt(firstToken).putInt(firstPosition).putInt(table);
    out.putInt(rowFrom).putInt(rowTo).putInt(keyFrom).putInt(keyTo).putInt(partial);
  }
}
