package dev.baton.engine.gpu;

import dev.baton.device.Stream;
import dev.baton.engine.backend.BackendSettings;
import dev.baton.engine.backend.Draw;
import dev.baton.engine.backend.Slice;
import dev.baton.engine.gpu.AttentionPlan.Split;
import dev.baton.engine.gpu.AttentionPlan.Tile;
import dev.baton.engine.gpu.Batch.Array;
import dev.baton.engine.gpu.Slab.Span;
import dev.baton.engine.gpu.sampling.GpuSampler;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Objects;

/**
 * Lays slices out as the kernels' structs and sends them in one copy. Kernels check no bounds, so
 * every index is checked here.
 */
final class BatchWriter {
  private static final int TOKEN_BYTES = 12;
  private static final int TILE_BYTES = 32;
  private static final int SPLIT_BYTES = 8;

  private final Shape shape;
  private final BackendSettings settings;
  private final int processors;
  private final int poolBlocks;
  private final MemorySegment staging;
  private final ByteBuffer out;
  private final Span target;

  /** Both {@code staging} and {@code target} hold {@link #maxBytes}. */
  BatchWriter(
      Shape shape,
      BackendSettings settings,
      int processors,
      int poolBlocks,
      MemorySegment staging,
      Span target) {
    this.shape = shape;
    this.settings = settings;
    this.processors = processors;
    this.poolBlocks = poolBlocks;
    this.staging = staging;
    this.out = staging.asByteBuffer().order(ByteOrder.nativeOrder());
    this.target = target;
  }

  static long maxBytes(Shape shape, BackendSettings settings, int processors) {
    long tableBytes =
        (long) Integer.BYTES * Math.ceilDiv(settings.maxModelLength(), shape.blockSize());
    long tiles =
        AttentionPlan.maxTiles(
            shape, processors, settings.maxBatchTokens(), settings.maxSequences());
    return settings.maxSequences() * (tableBytes + GpuSampler.DRAW_BYTES + Integer.BYTES)
        + (long) settings.maxBatchTokens() * TOKEN_BYTES
        + tiles * (TILE_BYTES + SPLIT_BYTES);
  }

  /** Checks the sizes that {@link #send} takes for granted. */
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

  /** The stream must have uploaded the previous batch. */
  Batch send(List<Slice> slices, Stream stream) {
    int[] firstTokens = new int[slices.size() + 1];
    int[] firstBlocks = new int[slices.size() + 1];
    for (int i = 0; i < slices.size(); i++) {
      firstTokens[i + 1] = firstTokens[i] + slices.get(i).length();
      firstBlocks[i + 1] = firstBlocks[i] + blocksOf(slices.get(i));
    }
    AttentionPlan plan = AttentionPlan.of(slices, shape, processors);

    // Draws come first, since only they need more than an int's alignment.
    out.clear();
    Array draws = array(GpuSampler.DRAW_BYTES, () -> slices.forEach(this::putDraw));
    Array drawRows = array(Integer.BYTES, () -> putDrawRows(slices, firstTokens));
    Array tokens = array(TOKEN_BYTES, () -> slices.forEach(this::putTokens));
    Array tables = array(Integer.BYTES, () -> slices.forEach(this::putTable));
    Array tiles = array(TILE_BYTES, () -> putTiles(plan, slices, firstTokens, firstBlocks));
    Array splits = array(SPLIT_BYTES, () -> plan.splits().forEach(this::putSplit));
    stream.upload(staging.asSlice(0, out.position()), target.buffer(), target.offset());
    return new Batch(tokens, tables, tiles, splits, plan.splitRows(), draws, drawRows);
  }

  private Array array(int elementBytes, Runnable putElements) {
    int start = out.position();
    putElements.run();
    return new Array(target.address() + start, (out.position() - start) / elementBytes);
  }

  private void putDraw(Slice slice) {
    Draw draw = slice.draw();
    if (draw != null) {
      GpuSampler.put(draw, out);
    }
  }

  private void putDrawRows(List<Slice> slices, int[] firstTokens) {
    for (int i = 0; i < slices.size(); i++) {
      if (slices.get(i).draw() != null) {
        out.putInt(firstTokens[i + 1] - 1);
      }
    }
  }

  private void putTokens(Slice slice) {
    for (int position = slice.from(); position < slice.to(); position++) {
      out.putInt(Objects.checkIndex(slice.tokens()[position], shape.vocabulary()));
      out.putInt(position).putInt(slice.blocks()[position / shape.blockSize()]);
    }
  }

  private void putTable(Slice slice) {
    for (int i = 0, blocks = blocksOf(slice); i < blocks; i++) {
      out.putInt(Objects.checkIndex(slice.blocks()[i], poolBlocks));
    }
  }

  private void putTiles(
      AttentionPlan plan, List<Slice> slices, int[] firstTokens, int[] firstBlocks) {
    for (Tile tile : plan.tiles()) {
      int slice = tile.slice();
      out.putInt(firstTokens[slice]).putInt(slices.get(slice).from()).putInt(firstBlocks[slice]);
      out.putInt(tile.rowFrom()).putInt(tile.rowTo());
      out.putInt(tile.keyFrom()).putInt(tile.keyTo()).putInt(tile.part());
    }
  }

  private void putSplit(Split split) {
    out.putInt(split.firstTile()).putInt(split.parts());
  }

  private int blocksOf(Slice slice) {
    return Math.ceilDiv(slice.to(), shape.blockSize());
  }
}
