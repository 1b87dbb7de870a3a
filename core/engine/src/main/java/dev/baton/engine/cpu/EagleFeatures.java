package dev.baton.engine.cpu;

import dev.baton.model.HeadWeights;
import dev.baton.model.Tensor;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Objects;

/** Makes a feature for each position of the model's last pass, from three of its hidden states. */
final class EagleFeatures implements LayerTap {
  private final List<Integer> taps;
  private final Tensor fuse;
  private final int maxRows;
  private final Matmul matmul;

  // One row for each position of the pass.
  private final Matrix states;
  private final Matrix features;

  EagleFeatures(HeadWeights weights, int maxRows, Workers workers, Scratch scratch) {
    this.maxRows = maxRows;
    taps = weights.config().taps();
    fuse = weights.fuse();
    matmul = new Matmul(workers, scratch, Round.MAX_ROWS, fuse.columns());
    states = scratch.zeroed(maxRows, fuse.columns());
    features = scratch.untouched(maxRows, fuse.rows());
  }

  @Override
  public void before(int layer, Matrix residual, int rows, int firstRow) {
    int tap = taps.indexOf(layer);
    for (int row = 0; tap >= 0 && row < rows; row++) {
      long target =
          states.at(Objects.checkIndex(firstRow + row, maxRows), tap * residual.columns());
      MemorySegment.copy(
          Raw.MEMORY, residual.row(row), Raw.MEMORY, target, 4L * residual.columns());
    }
  }

  /** The features of the pass's first so many positions, until the next pass. */
  Matrix fuse(int rows) {
    for (int from = 0; from < rows; from += Round.MAX_ROWS) {
      matmul.run(
          rowsFrom(states, from),
          Math.min(Round.MAX_ROWS, rows - from),
          fuse,
          rowsFrom(features, from));
    }
    return features;
  }

  private static Matrix rowsFrom(Matrix matrix, int row) {
    return new Matrix(matrix.row(row), matrix.columns(), matrix.stride());
  }
}
