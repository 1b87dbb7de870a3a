package dev.baton.engine.cpu;

/**
 * Rows of floats in {@link Scratch}. A row starts on a cache line and is followed by padding to at
 * least a whole pair of vectors.
 *
 * @param stride in bytes
 */
record Matrix(long address, int columns, long stride) {
  long row(int index) {
    return address + index * stride;
  }

  long at(int row, int column) {
    return row(row) + 4L * column;
  }
}
