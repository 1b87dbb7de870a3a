package dev.baton.engine.cpu;

import dev.baton.engine.backend.Slice;
import java.util.ArrayList;
import java.util.List;

/**
 * The positions that go through the layers together. A batch is cut into rounds so that the
 * activations stay in cache, and their memory does not grow with the batch.
 */
record Round(List<Row> rows) {
  static final int MAX_ROWS = 96;

  /** One position of one slice. */
  record Row(Slice slice, int position) {
    int token() {
      return slice.tokens()[position];
    }

    /** How many positions of the slice are left, this one included. */
    int remaining() {
      return slice.to() - position;
    }

    boolean draws() {
      return remaining() == 1 && slice.draw() != null;
    }
  }

  /** Rows [from, to) of all the batch's positions. */
  static Round of(List<Slice> batch, int from, int to) {
    List<Row> rows = new ArrayList<>();
    int start = 0;
    for (Slice slice : batch) {
      for (int row = Math.max(from, start); row < Math.min(to, start + slice.length()); row++) {
        rows.add(new Row(slice, slice.from() + row - start));
      }
      start += slice.length();
    }
    return new Round(rows);
  }

  int size() {
    return rows.size();
  }

  Row row(int index) {
    return rows.get(index);
  }
}
