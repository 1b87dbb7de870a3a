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

  private Matrix input;
  private int tokens;
  private boolean bf16;

  PackedTokens(Workers workers, Scratch scratch, int maxTokens, int maxColumns) {
    this.workers = workers;
    packed = scratch.untouched(Math.ceilDiv(maxTokens, TOKENS), TOKENS * (maxColumns + PAIR));
    input = packed;
  }

  /** Takes the first so many rows, and sets their padding to zero. */
  void pack(Matrix input, int tokens, boolean bf16) {
    this.input = input;
    this.tokens = tokens;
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
    return Math.ceilDiv(tokens, TOKENS);
  }

  int tokensIn(int tile) {
    return Math.min(TOKENS, tokens - tile * TOKENS);
  }

  long address(int tile) {
    return packed.row(tile);
  }

  /** The last token fills up its tile. */
  private void packTile(int tile) {
    int size = ProductTile.sizeFor(tokensIn(tile));
    for (int token = 0; token < size; token++) {
      long row = input.row(Math.min(tile * TOKENS + token, tokens - 1));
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
