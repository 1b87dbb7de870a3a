package dev.baton.engine.gpu;

import dev.baton.engine.backend.BackendSettings;
import dev.baton.engine.backend.KvGroup;
import dev.baton.engine.backend.Slice;
import dev.baton.engine.gpu.AttentionPlanner.Run;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;

/**
 * Writes one {@link AttentionGroup}'s part of a batch. Table entries behind a slice's window are
 * neither read nor sent.
 *
 * @param table which of a slice's tables it reads
 */
record GroupWriter(int table, KvGroup pool, AttentionPlanner planner) {
  static long maxBytes(AttentionPlanner planner, BackendSettings settings) {
    long entries = Math.ceilDiv(settings.maxModelLength(), settings.blockSize());
    return (settings.maxSequences() * entries + settings.maxBatchTokens()) * Integer.BYTES
        + planner.maxBytes(settings.maxBatchTokens());
  }

  /**
   * With a bucket, the size of what it writes depends on that alone.
   *
   * @param firstEntry where {@link #putTables} will write, among the entries of all groups
   */
  Batch.Group write(List<Slice> slices, OptionalInt bucket, int firstEntry, Structs out) {
    List<Run> runs = new ArrayList<>();
    int rows = 0;
    int entry = firstEntry;
    for (Slice slice : slices) {
      int step = bucket.isPresent() ? 1 : slice.length();
      for (int from = slice.from(); from < slice.to(); from += step, rows += step) {
        runs.add(new Run(rows, from, from + step, entry - first(slice)));
      }
      entry += end(slice) - first(slice);
    }
    int allRows = bucket.orElse(rows);
    int padding = allRows - rows;
    AttentionPlan plan = bucket.isPresent() ? planner.padded(runs, allRows) : planner.plan(runs);
    long blocks = out.array(allRows, bytes -> putBlocks(slices, padding, bytes)).address();
    return new Batch.Group(blocks, plan.write(out));
  }

  /** How many {@link #putTables} writes. */
  int entries(List<Slice> slices) {
    return slices.stream().mapToInt(slice -> end(slice) - first(slice)).sum();
  }

  void putTables(List<Slice> slices, ByteBuffer out) {
    for (Slice slice : slices) {
      int[] blocks = slice.table(table);
      for (int entry = first(slice), end = end(slice); entry < end; entry++) {
        out.putInt(Objects.checkIndex(blocks[entry], pool.blocks()));
      }
    }
  }

  private void putBlocks(List<Slice> slices, int padding, ByteBuffer out) {
    for (Slice slice : slices) {
      for (int position = slice.from(); position < slice.to(); position++) {
        out.putInt(slice.table(table)[position / blockSize()]);
      }
    }
    for (int row = 0; row < padding; row++) {
      out.putInt(0);
    }
  }

  private int first(Slice slice) {
    return pool.firstBlock(slice.from(), blockSize());
  }

  private int end(Slice slice) {
    return Math.ceilDiv(slice.to(), blockSize());
  }

  private int blockSize() {
    return planner.shape().blockSize();
  }
}
