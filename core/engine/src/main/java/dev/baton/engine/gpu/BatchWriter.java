package dev.baton.engine.gpu;

import dev.baton.device.Stream;
import dev.baton.engine.backend.BackendSettings;
import dev.baton.engine.backend.Draw;
import dev.baton.engine.backend.Slice;
import dev.baton.engine.gpu.AttentionPlanner.Run;
import dev.baton.engine.gpu.Slab.Span;
import dev.baton.engine.gpu.Structs.Array;
import dev.baton.engine.gpu.sampling.GpuSampler;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * Lays slices out as the kernels' structs and sends them in one copy. Kernels check no bounds, so
 * every index is checked here.
 */
final class BatchWriter {
  private static final int TOKEN_BYTES = 12;

  /** As a token's block, in rope.cu. */
  private static final int PADDING = -1;

  private final AttentionPlanner planner;
  private final Shape shape;
  private final BackendSettings settings;
  private final int poolBlocks;
  private final Staging staging;
  private final Span target;

  /** Both {@code staging} and {@code target} hold {@link #maxBytes}. */
  BatchWriter(
      AttentionPlanner planner,
      BackendSettings settings,
      int poolBlocks,
      Staging staging,
      Span target) {
    this.planner = planner;
    this.shape = planner.shape();
    this.settings = settings;
    this.poolBlocks = poolBlocks;
    this.staging = staging;
    this.target = target;
  }

  static long maxBytes(AttentionPlanner planner, BackendSettings settings) {
    long tableBytes =
        (long) Integer.BYTES * Math.ceilDiv(settings.maxModelLength(), planner.shape().blockSize());
    return settings.maxSequences() * (tableBytes + GpuSampler.DRAW_BYTES + Integer.BYTES)
        + (long) settings.maxBatchTokens() * TOKEN_BYTES
        + planner.maxBytes(settings.maxBatchTokens(), settings.maxSequences())
        + Double.BYTES;
  }

  /** Checks the sizes that sending takes for granted. */
  void check(List<Slice> slices) {
    int tokenCount = 0;
    for (Slice slice : slices) {
      if (slice.from() < 0 || slice.length() < 1 || slice.to() > settings.maxModelLength()) {
        throw new IllegalArgumentException(
            "positions [%d, %d) are not in a sequence of at most %d"
                .formatted(slice.from(), slice.to(), settings.maxModelLength()));
      }
      tokenCount += slice.length();
    }
    if (slices.size() > settings.maxSequences() || tokenCount > settings.maxBatchTokens()) {
      throw new IllegalArgumentException(
          "a batch of %d tokens in %d slices is beyond the limit of %d in %d"
              .formatted(
                  tokenCount, slices.size(), settings.maxBatchTokens(), settings.maxSequences()));
    }
  }

  /** As it is. */
  Batch send(List<Slice> slices, Stream stream) {
    return send(slices, null, OptionalInt.empty(), stream);
  }

  /**
   * Pads it to the bucket, if one is given.
   *
   * @param picks if given, the slices have one token each: these of the last pass's picks
   */
  Batch send(List<Slice> slices, int @Nullable [] picks, OptionalInt bucket, Stream stream) {
    List<Run> runs = new ArrayList<>();
    List<Draw> draws = new ArrayList<>();
    List<Integer> drawRows = new ArrayList<>();
    int rows = 0;
    int blocks = 0;
    for (Slice slice : slices) {
      int step = bucket.isPresent() ? 1 : slice.length();
      for (int from = slice.from(); from < slice.to(); from += step, rows += step) {
        runs.add(new Run(rows, from, from + step, blocks));
      }
      blocks += blocksOf(slice);
      if (slice.draw() != null) {
        draws.add(slice.draw());
        drawRows.add(rows - 1);
      }
    }
    int allRows = bucket.orElse(rows);
    AttentionPlan plan = bucket.isPresent() ? planner.padded(runs, allRows) : planner.plan(runs);

    // What a graph reads comes first, where the bucket alone decides its place.
    Staging.Slot slot = staging.take();
    Structs structs = new Structs(slot.memory(), target);
    Array tokens = structs.array(allRows, out -> putTokens(slices, picks, allRows, out));
    Attention.Work attention = plan.write(structs);
    long tables = structs.array(slices, this::putTable).address();
    Array drawRowArray = structs.array(drawRows, (row, out) -> out.putInt(row));
    structs.align();
    Array drawArray = structs.array(draws, GpuSampler::put);
    structs.upload(stream);
    slot.copied().record();
    return new Batch(bucket.isPresent(), tokens, attention, tables, drawArray, drawRowArray);
  }

  private void putTokens(List<Slice> slices, int @Nullable [] picks, int rows, ByteBuffer out) {
    int row = 0;
    for (Slice slice : slices) {
      for (int position = slice.from(); position < slice.to(); position++, row++) {
        out.putInt(
            picks == null
                ? Objects.checkIndex(slice.tokens()[position], shape.vocabulary())
                : ~picks[row]);
        out.putInt(position).putInt(slice.table(0)[position / shape.blockSize()]);
      }
    }
    for (; row < rows; row++) {
      out.putInt(0).putInt(0).putInt(PADDING);
    }
  }

  private void putTable(Slice slice, ByteBuffer out) {
    for (int i = 0, blocks = blocksOf(slice); i < blocks; i++) {
      out.putInt(Objects.checkIndex(slice.table(0)[i], poolBlocks));
    }
  }

  private int blocksOf(Slice slice) {
    return Math.ceilDiv(slice.to(), shape.blockSize());
  }
}
