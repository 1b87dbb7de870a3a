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

  static List<Round> of(List<Slice> batch) {
    List<Row> rows = new ArrayList<>();
    for (Slice slice : batch) {
      for (int position = slice.from(); position < slice.to(); position++) {
        rows.add(new Row(slice, position));
      }
    }
    List<Round> rounds = new ArrayList<>();
    for (int from = 0; from < rows.size(); from += MAX_ROWS) {
      rounds.add(
          new Round(List.copyOf(rows.subList(from, Math.min(from + MAX_ROWS, rows.size())))));
    }
    return rounds;
  }

  int size() {
    return rows.size();
  }

  Row row(int index) {
    return rows.get(index);
  }
}
