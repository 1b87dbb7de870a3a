package dev.baton.engine.gpu;

import dev.baton.device.Stream;
import dev.baton.engine.backend.AsyncBackend;
import dev.baton.engine.backend.BackendSettings;
import dev.baton.engine.backend.SamplingParams;
import dev.baton.engine.backend.Slice;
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
 * every index is checked before it is sent.
 *
 * @param tokenIds a token's id must be less
 * @param staging holds {@link #maxBytes}, as the target does
 */
record BatchWriter(
    List<GroupWriter> groups,
    BackendSettings settings,
    int tokenIds,
    Staging staging,
    Span target) {
  private static final int TOKEN_BYTES = 2 * Integer.BYTES;

  /** As a token's position, in tokens.cu. */
  private static final int PADDING = -1;

  static long maxBytes(List<AttentionGroup> groups, int processors, BackendSettings settings) {
    return groups.stream()
            .mapToLong(group -> GroupWriter.maxBytes(group.planner(processors), settings))
            .sum()
        + (long) settings.maxSequences() * (GpuSampler.DRAW_BYTES + Integer.BYTES)
        + (long) settings.maxBatchTokens() * TOKEN_BYTES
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
   * @param picks if given, as for {@link AsyncBackend#follow}
   */
  Batch send(List<Slice> slices, int @Nullable [] picks, OptionalInt bucket, Stream stream) {
    List<SamplingParams> draws = new ArrayList<>();
    List<Integer> drawRows = new ArrayList<>();
    int rows = 0;
    for (Slice slice : slices) {
      rows += slice.length();
      if (slice.draw() != null) {
        draws.add(slice.draw());
        drawRows.add(rows - 1);
      }
    }
    int allRows = bucket.orElse(rows);

    // What a graph reads comes first, where the bucket alone decides its place.
    Staging.Slot slot = staging.take();
    Structs structs = new Structs(slot.memory(), target);
    Array tokens = structs.array(allRows, out -> putTokens(slices, picks, allRows, out));
    List<Batch.Group> parts = new ArrayList<>();
    int entries = 0;
    for (GroupWriter group : groups) {
      parts.add(group.write(slices, bucket, entries, structs));
      entries += group.entries(slices);
    }
    long tables = structs.array(groups, (group, out) -> group.putTables(slices, out)).address();
    Array drawRowArray = structs.array(drawRows, (row, out) -> out.putInt(row));
    structs.align();
    Array drawArray = structs.array(draws, GpuSampler::put);
    structs.upload(stream);
    slot.copied().record();
    return new Batch(bucket.isPresent(), tokens, parts, tables, drawArray, drawRowArray);
  }

  private void putTokens(List<Slice> slices, int @Nullable [] picks, int rows, ByteBuffer out) {
    int row = 0;
    for (int i = 0; i < slices.size(); i++) {
      Slice slice = slices.get(i);
      int pick = picks == null ? AsyncBackend.KNOWN : picks[i];
      boolean known = pick == AsyncBackend.KNOWN;
      for (int position = slice.from(); position < slice.to(); position++, row++) {
        out.putInt(known ? Objects.checkIndex(slice.tokens()[position], tokenIds) : ~pick);
        out.putInt(position);
      }
    }
    for (; row < rows; row++) {
      out.putInt(0).putInt(PADDING);
    }
  }
}
