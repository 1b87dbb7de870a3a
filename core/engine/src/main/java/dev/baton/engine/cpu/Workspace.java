package dev.baton.engine.cpu;

import java.util.HashMap;
import java.util.Map;

/**
 * What a stage's operators work in. Blocks of one shape get the same memory, which stays cached.
 */
final class Workspace {
  private record Key(int numberInBlock, int rows, int columns) {}

  private record ProductShape(int rows, int columns) {}

  private final Workers workers;
  private final Scratch scratch;
  private final Map<Key, Matrix> matrices = new HashMap<>();
  private final Map<Integer, Matrix> spares = new HashMap<>();
  private final Map<ProductShape, Matmul> matmuls = new HashMap<>();
  private int numberInBlock;

  Workspace(Workers workers, Scratch scratch) {
    this.workers = workers;
    this.scratch = scratch;
  }

  Workers workers() {
    return workers;
  }

  Scratch scratch() {
    return scratch;
  }

  /** All matrices that were handed out are free again. */
  void beginBlock() {
    numberInBlock = 0;
  }

  /** One row for each row of a round. */
  Matrix matrix(int columns) {
    return matrix(Round.MAX_ROWS, columns);
  }

  Matrix matrix(int rows, int columns) {
    return matrices.computeIfAbsent(
        new Key(numberInBlock++, rows, columns), _ -> scratch.zeroed(rows, columns));
  }

  /** One row for each worker. */
  Matrix spare(int columns) {
    return spares.computeIfAbsent(columns, _ -> scratch.zeroed(workers.count(), columns));
  }

  Matmul matmul(int rows, int columns) {
    return matmuls.computeIfAbsent(
        new ProductShape(rows, columns), _ -> new Matmul(workers, scratch, rows, columns));
  }
}
