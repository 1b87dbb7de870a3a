package dev.baton.engine.cpu;

import static dev.baton.engine.cpu.Lanes.EVEN;
import static dev.baton.engine.cpu.Lanes.FLOATS;
import static dev.baton.engine.cpu.Lanes.LANES;
import static dev.baton.engine.cpu.Lanes.ODD;
import static dev.baton.engine.cpu.Lanes.PAIR;
import static dev.baton.engine.cpu.Lanes.PAIR_BYTES;
import static dev.baton.engine.cpu.Lanes.VECTOR_BYTES;
import static dev.baton.engine.cpu.ProductTile.TOKENS;
import static dev.baton.engine.cpu.Raw.MEMORY;
import static dev.baton.engine.cpu.Raw.ORDER;

import jdk.incubator.vector.FloatVector;
import org.jspecify.annotations.Nullable;

/**
 * A product's input in the order that {@link ProductTile} reads it: [tile][step][token][lane]. For
 * bfloat16 weights, steps take turns with the even and the odd columns of one vector of them, which
 * a shift and a mask widen.
 */
final class PackedTokens {
  private final Workers workers;
  private final Workers.Task packTile = (tile, _) -> packTile(tile);

  /** One row for each tile. */
  private final Matrix packed;

  /** Tile t has tokens [bounds[t], bounds[t + 1]). */
  private final int[] bounds;

  private Matrix input;
  private int @Nullable [] rows;
  private int tiles;
  private boolean bf16;

  PackedTokens(Workers workers, Scratch scratch, int maxTokens, int maxColumns) {
    this.workers = workers;
    packed = scratch.untouched(Math.ceilDiv(maxTokens, TOKENS), TOKENS * (maxColumns + PAIR));
    bounds = new int[Math.ceilDiv(maxTokens, TOKENS) + 1];
    input = packed;
  }

  /** The next so many tokens share tiles with no others. */
  void addGroup(int tokens) {
    for (int end = bounds[tiles] + tokens; bounds[tiles] < end; tiles++) {
      bounds[tiles + 1] = Math.min(bounds[tiles] + TOKENS, end);
    }
  }

  void clear() {
    tiles = 0;
  }

  /** Token t is row {@code rows[t]} of the input, or else row t. Their padding is set to zero. */
  void pack(Matrix input, int @Nullable [] rows, boolean bf16) {
    this.input = input;
    this.rows = rows;
    this.bf16 = bf16;
    workers.run(tiles(), packTile);
  }

  boolean forBf16() {
    return bf16;
  }

  int steps() {
    return 2 * Math.ceilDiv(input.columns(), PAIR);
  }

  int tiles() {
    return tiles;
  }

  int firstToken(int tile) {
    return bounds[tile];
  }

  int tokensIn(int tile) {
    return bounds[tile + 1] - bounds[tile];
  }

  long address(int tile) {
    return packed.row(tile);
  }

  /** The last token fills up its tile. */
  private void packTile(int tile) {
    int size = ProductTile.sizeFor(tokensIn(tile));
    for (int token = 0; token < size; token++) {
      int number = Math.min(bounds[tile] + token, bounds[tile + 1] - 1);
      long row = input.row(rows == null ? number : rows[number]);
      Raw.fill(row, input.columns(), steps() * LANES, 0);
      spread(row, steps(), bf16, address(tile) + token * VECTOR_BYTES, size * VECTOR_BYTES);
    }
  }

  private static void spread(long row, int steps, boolean bf16, long target, long stride) {
    for (long end = row + steps * VECTOR_BYTES;
        row != end;
        row += PAIR_BYTES, target += 2 * stride) {
      FloatVector low = FloatVector.fromMemorySegment(FLOATS, MEMORY, row, ORDER);
      FloatVector high = FloatVector.fromMemorySegment(FLOATS, MEMORY, row + VECTOR_BYTES, ORDER);
      (bf16 ? EVEN.selectFrom(low, high) : low).intoMemorySegment(MEMORY, target, ORDER);
      (bf16 ? ODD.selectFrom(low, high) : high).intoMemorySegment(MEMORY, target + stride, ORDER);
    }
  }
}
