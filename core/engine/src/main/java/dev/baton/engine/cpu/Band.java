package dev.baton.engine.cpu;

import static dev.baton.engine.cpu.Lanes.LANES;
import static dev.baton.engine.cpu.Lanes.PAIR;
import static dev.baton.engine.cpu.Lanes.VECTOR_BYTES;
import static dev.baton.engine.cpu.ProductTile.ROWS;
import static dev.baton.engine.cpu.ProductTile.TOKENS;
import static dev.baton.engine.cpu.ProductTile.TOKEN_BYTES;

import dev.baton.model.DType;
import dev.baton.model.Tensor;
import java.lang.foreign.MemorySegment;

/**
 * The rows of weights that one worker keeps in its second cache while the tokens pass. A band has a
 * strip for each row of a tile, and a strip's rows make one vector of output.
 */
final class Band {
  private static final int SIZE = ROWS * LANES;

  /** How much of a tile's tokens stays in the first cache while a band's weights pass. */
  private static final int CACHED_BYTES = 24 * 1024;

  private final PackedTokens input;
  private final long zeros;
  private final long sums;

  /** A copy of the band, for rows that must be widened or padded to whole pairs of vectors. */
  private final Matrix panel;

  /** The first row of each of the current band's strips. */
  private final int[] firstRows = new int[ROWS];

  /** Where each row of the band is read, as [row of a strip][strip]. */
  private final long[] rows = new long[SIZE];

  Band(PackedTokens input, Scratch scratch, int maxColumns) {
    this.input = input;
    zeros = scratch.zeroed(1, ProductTile.LOADED_FLOATS).address();
    sums = scratch.zeroed(1, TOKENS * SIZE * LANES + ProductTile.LOADED_FLOATS).address();
    panel = scratch.untouched(SIZE, maxColumns);
  }

  static int countIn(Tensor weight) {
    return Math.ceilDiv(weight.rows(), SIZE);
  }

  /**
   * Computes the outputs of bands [from, to), for tiles [firstTile, endTile). The strips of a band
   * are taken far apart, since a few long streams suit the hardware's prefetcher and neighbouring
   * rows do not.
   */
  void multiply(Tensor weight, int from, int to, int firstTile, int endTile, Matrix output) {
    int lastStrip = (weight.rows() - 1) / LANES;
    for (int band = 0; band < to - from; band++) {
      for (int i = 0; i < ROWS; i++) {
        firstRows[i] = LANES * Math.min(from * ROWS + i * (to - from) + band, lastStrip);
      }
      locate(weight);
      for (int tile = firstTile; tile < endTile; tile++) {
        int size = ProductTile.sizeFor(input.tokensIn(tile));
        if (size == 1 && input.forBf16()) {
          multiplyOne(input.address(tile));
        } else {
          accumulate(
              input.address(tile), size, tile == firstTile ? input.steps() : cachedSteps(size));
        }
        Lanes.fold(sums, size * ROWS);
        store(output, input.firstToken(tile), input.tokensIn(tile));
      }
    }
  }

  /** Rows past the last repeat it, and their outputs fall in the padding. */
  private void locate(Tensor weight) {
    boolean inPlace =
        weight.columns() % PAIR == 0 && (input.forBf16() || weight.type() == DType.F32);
    for (int i = 0; i < SIZE; i++) {
      int row = Math.min(firstRows[i % ROWS] + i / ROWS, weight.rows() - 1);
      rows[i] = inPlace ? Widen.rowAddress(weight, row) : copy(weight, row, panel.row(i));
    }
  }

  private long copy(Tensor weight, int row, long target) {
    int columns = weight.columns();
    if (input.forBf16()) {
      Raw.fill(target, columns / 2, input.steps() * LANES / 2, 0);
      MemorySegment.copy(
          Raw.MEMORY, Widen.rowAddress(weight, row), Raw.MEMORY, target, 2L * columns);
    } else {
      Widen.row(weight, row, target);
      Raw.fill(target, columns, input.steps() * LANES, 0);
    }
    return target;
  }

  private void multiplyOne(long x) {
    int steps = input.steps();
    for (int row = 0, i = 0; row < LANES; row++, i += ROWS) {
      SingleTile.multiply(
          rows[i], rows[i + 1], rows[i + 2], x, steps, sums + TOKEN_BYTES * Lanes.foldOrder(row));
    }
  }

  /** Whole pairs of steps, in runs of about equal length. */
  private int cachedSteps(int tokens) {
    int runs = (int) Math.ceilDiv(VECTOR_BYTES * tokens * input.steps(), CACHED_BYTES);
    return 2 * Math.ceilDiv(input.steps(), 2 * runs);
  }

  /**
   * Goes down the band for {@code run} steps at a time. The first tile takes whole rows, since it
   * streams them from memory. Sums are carried from run to run, so the cuts do not change their
   * bits.
   */
  private void accumulate(long x, int tokens, int run) {
    boolean bf16 = input.forBf16();
    int steps = input.steps();
    for (int step = 0; step < steps; step += run) {
      long offset = step * (bf16 ? VECTOR_BYTES / 2 : VECTOR_BYTES);
      for (int row = 0; row < LANES; row++) {
        long target = sums + TOKEN_BYTES * tokens * Lanes.foldOrder(row);
        ProductTile.accumulate(
            rows[row * ROWS] + offset,
            rows[row * ROWS + 1] + offset,
            rows[row * ROWS + 2] + offset,
            bf16,
            x + VECTOR_BYTES * tokens * step,
            tokens,
            Math.min(run, steps - step),
            step == 0 ? zeros : target,
            target);
      }
    }
  }

  private void store(Matrix output, int firstToken, int tokens) {
    for (int token = 0; token < tokens; token++) {
      for (int i = 0; i < ROWS; i++) {
        Lanes.copy(
            sums + token * TOKEN_BYTES + i * VECTOR_BYTES,
            output.at(firstToken + token, firstRows[i]));
      }
    }
  }
}
