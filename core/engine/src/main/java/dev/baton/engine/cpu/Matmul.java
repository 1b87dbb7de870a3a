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

  private final Workers workers;
  private final Matrix[] panels;
  private final Matrix sums;

  Matmul(Workers workers, Scratch scratch, int maxColumns) {
    this.workers = workers;
    panels = new Matrix[workers.count()];
    Arrays.setAll(panels, _ -> scratch.zeroed(Dots.ROWS, maxColumns));
    sums = scratch.zeroed(workers.count(), Dots.ROWS * Dots.TOKENS * LANES);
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
    long tileSums = sums.row(worker);
    long rows = Widen.rowAddress(weight, row);
    long stride = Widen.rowAddress(weight, row + step) - rows;
    boolean whole = length == weight.columns();
    if (whole && weight.type() == DType.BF16 && tokens < Dots.TOKENS) {
      for (int token = 0; token < tokens; token++) {
        Dots.bf16ByOne(rows, stride, input.row(token), length, tileSums);
        finish(tileSums, output.at(token, row), step);
      }
      return;
    }
    if (!whole || weight.type() != DType.F32) {
      rows = panels[worker].address();
      stride = 4L * length;
      for (int i = 0; i < Dots.ROWS; i++) {
        Widen.row(weight, row + i * step, rows + i * stride);
        Raw.fill(rows + i * stride, weight.columns(), length, 0);
      }
    }
    int token = 0;
    for (; token + Dots.TOKENS <= tokens; token += Dots.TOKENS) {
      Dots.byThree(rows, stride, input.row(token), input.stride(), length, tileSums);
      for (int i = 0; i < Dots.TOKENS; i++) {
        finish(tileSums + (long) i * Dots.ROWS * VECTOR_BYTES, output.at(token + i, row), step);
      }
    }
    for (; token < tokens; token++) {
      Dots.byOne(rows, stride, input.row(token), length, tileSums);
      finish(tileSums, output.at(token, row), step);
    }
  }

  private static void finish(long sums, long output, int step) {
    for (int i = 0; i < Dots.ROWS; i++) {
      Raw.set(output, i * step, Lanes.sum(sums + (long) i * VECTOR_BYTES));
    }
  }
}
