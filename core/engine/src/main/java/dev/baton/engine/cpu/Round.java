package dev.baton.engine.cpu;

import dev.baton.engine.backend.Scoring;
import dev.baton.engine.backend.Slice;
import java.util.List;

/**
 * The positions that go through the layers together, one to a row. A batch is cut into rounds so
 * that the activations stay in cache, and their memory does not grow with the batch.
 */
final class Round {
  static final int MAX_ROWS = 128;

  private final Slice[] slices = new Slice[MAX_ROWS];
  private final int[] positions = new int[MAX_ROWS];
  private int size;

  /** Becomes rows [from, to) of all the batch's positions. */
  Round fill(List<Slice> batch, int from, int to) {
    size = 0;
    for (int i = 0, start = 0; i < batch.size(); start += batch.get(i++).length()) {
      Slice slice = batch.get(i);
      for (int row = Math.max(from, start); row < Math.min(to, start + slice.length()); row++) {
        slices[size] = slice;
        positions[size++] = slice.from() + row - start;
      }
    }
    return this;
  }

  int size() {
    return size;
  }

  int position(int row) {
    return positions[row];
  }

  int token(int row) {
    return slices[row].tokens()[positions[row]];
  }

  int[] table(int row, int group) {
    return slices[row].table(group);
  }

  /** Whether the row goes on with the sequence of the row before it, in one slice or another. */
  @SuppressWarnings("ReferenceEquality") // Equal tables in two arrays only lose some speed.
  boolean continues(int row, int group) {
    return positions[row] == positions[row - 1] + 1 && table(row, group) == table(row - 1, group);
  }

  boolean scores(int row) {
    Scoring scoring = slices[row].scoring();
    return scoring != null && positions[row] >= scoring.from() && positions[row] < scoring.to();
  }

  boolean draws(int row) {
    return positions[row] + 1 == slices[row].to() && slices[row].draw() != null;
  }
}
