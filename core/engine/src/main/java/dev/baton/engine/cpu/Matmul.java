package dev.baton.engine.cpu;

import static dev.baton.engine.cpu.Lanes.LANES;
import static dev.baton.engine.cpu.Lanes.VECTOR_BYTES;

import dev.baton.model.DType;
import dev.baton.model.Tensor;
import java.util.Arrays;

/** Multiplies tokens by weight matrices, which it reads where they are mapped. */
final class Matmul {
  /** Enough to even out threads of unequal speed, few enough that each streams a long run. */
  private static final int TASKS_PER_WORKER = 4;

  /** With fewer tokens a product waits for memory, and widening in the tiles hides in that wait. */
  static final int PANEL_TOKENS = 24;

  private static final long TOKEN_SUM_BYTES = (long) Dots.ROWS * VECTOR_BYTES;

  private final Workers workers;

  /** For each worker, a tile's rows as floats. */
  private final Matrix[] panels;

  /** One row for each worker, with room for a last tile's repeated token. */
  private final Matrix sums;

  Matmul(Workers workers, Scratch scratch, int maxTokens, int maxColumns) {
    this.workers = workers;
    panels = new Matrix[workers.count()];
    Arrays.setAll(panels, _ -> scratch.zeroed(Dots.ROWS, maxColumns));
    sums = scratch.zeroed(workers.count(), (maxTokens + 1) * Dots.ROWS * LANES);
  }

  /** Sets row t of {@code output} to {@code weight} times row t of {@code input}. */
  void run(Matrix input, int tokens, Tensor weight, Matrix output) {
    run(input, tokens, new Tensor[] {weight}, new Matrix[] {output});
  }

  /** Several products of one input, as one step. */
  void run(Matrix input, int tokens, Tensor[] weights, Matrix[] outputs) {
    int rows = 0;
    for (Tensor weight : weights) {
      rows += weight.rows();
    }
    int tasks = workers.count() == 1 ? 1 : workers.count() * TASKS_PER_WORKER;
    int share = Math.ceilDiv(rows, tasks * 16) * 16;
    workers.run(
        Math.ceilDiv(rows, share),
        (task, worker) -> {
          int from = task * share;
          for (int i = 0; i < weights.length; from -= weights[i++].rows()) {
            multiply(
                input,
                tokens,
                weights[i],
                Math.max(from, 0),
                Math.min(from + share, weights[i].rows()),
                outputs[i],
                worker);
          }
        });
  }

  /**
   * A tile takes one row from each quarter of [from, to). Four long streams suit the hardware's
   * prefetcher, and four neighbouring rows do not.
   */
  private void multiply(
      Matrix input, int tokens, Tensor weight, int from, int to, Matrix output, int worker) {
    int quarter = Math.max(0, to - from) / Dots.ROWS;
    for (int row = from; row < from + quarter; row++) {
      tile(input, tokens, weight, row, quarter, output, worker);
    }
    for (int row = from + quarter * Dots.ROWS; row < to; row++) {
      tile(input, tokens, weight, row, 0, output, worker);
    }
  }

  /** Computes the four outputs {@code row}, {@code row + step} and so on, for all tokens. */
  private void tile(
      Matrix input, int tokens, Tensor weight, int row, int step, Matrix output, int worker) {
    int length = Lanes.padded(weight.columns());
    boolean whole = length == weight.columns();
    boolean bf16 = whole && weight.type() == DType.BF16 && tokens < PANEL_TOKENS;
    long rows = Widen.rowAddress(weight, row);
    long stride = Widen.rowAddress(weight, row + step) - rows;
    if (!bf16 && !(whole && weight.type() == DType.F32)) {
      rows = panels[worker].address();
      stride = panels[worker].stride();
      for (int i = 0; i < Dots.ROWS; i++) {
        Widen.row(weight, row + i * step, rows + i * stride);
        Raw.fill(rows + i * stride, weight.columns(), length, 0);
      }
    }
    dots(rows, stride, bf16, length, input, tokens, sums.row(worker));
    finish(sums.row(worker), tokens, output, row, step);
  }

  /** Two last tokens go as three, which is quicker than one by one. */
  private static void dots(
      long rows, long stride, boolean bf16, int length, Matrix input, int tokens, long sums) {
    for (int token = 0; token < tokens; token += Dots.TOKENS) {
      long first = input.row(token);
      long second = input.row(token + 1);
      long third = input.row(Math.min(token + 2, tokens - 1));
      long target = sums + token * TOKEN_SUM_BYTES;
      boolean single = token == tokens - 1;
      if (single && bf16) {
        Bf16Dots.byOne(rows, stride, first, length, target);
      } else if (single) {
        Dots.byOne(rows, stride, first, length, target);
      } else if (bf16) {
        Bf16Dots.byThree(rows, stride, first, second, third, length, target);
      } else {
        Dots.byThree(rows, stride, first, second, third, length, target);
      }
    }
  }

  private static void finish(long sums, int tokens, Matrix output, int row, int step) {
    Lanes.fold(sums, tokens * Dots.ROWS);
    for (int token = 0; token < tokens; token++) {
      long target = output.at(token, row);
      for (int i = 0; i < Dots.ROWS; i++) {
        Raw.set(target, i * step, Raw.get(sums, token * Dots.ROWS + i));
      }
    }
  }
}
