package dev.baton.engine.gpu;

import dev.baton.engine.backend.BackendSettings;
import dev.baton.engine.backend.Slice;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/**
 * The numbers of rows that graphs are captured for.
 *
 * @param maxRows no bucket is larger
 */
record Buckets(int maxRows) {
  /** Each position of a padded batch reads its keys for itself, which pays only for a few. */
  private static final int MAX_SLICE = 8;

  static Buckets of(BackendSettings settings) {
    return new Buckets(Math.min(settings.maxSequences(), settings.maxBatchTokens()));
  }

  /** Empty if the batch is to run as it is. */
  OptionalInt holding(List<Slice> batch) {
    int rows = 0;
    for (Slice slice : batch) {
      rows += slice.length();
      if (slice.length() > MAX_SLICE || rows > maxRows) {
        return OptionalInt.empty();
      }
    }
    return OptionalInt.of(roundUp(rows));
  }

  IntStream all() {
    return IntStream.rangeClosed(1, maxRows).map(this::roundUp).distinct();
  }

  /** From 64 rows on there are eight buckets to each doubling. */
  private int roundUp(int rows) {
    int power = Integer.highestOneBit(rows);
    int step = Math.min(power, Math.max(8, power / 8));
    return Math.min(maxRows, Math.ceilDiv(rows, step) * step);
  }
}
