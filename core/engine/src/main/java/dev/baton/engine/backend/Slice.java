package dev.baton.engine.backend;

import dev.baton.protocol.cost.PassShape;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One sequence's part in a forward pass: compute positions [from, to), given the KV of [0, from).
 * The arrays stay the caller's, and may be longer than needed.
 *
 * @param tokens the sequence from its start
 * @param tables one for each cache group: position {@code p} lives in block {@code table[p /
 *     blockSize]}. Entries wholly behind the window of {@code from} may be -1 and are never read
 * @param draw how to pick the token at position {@code to}; null while the prompt goes on
 * @param scoring null unless the prompt's log-probabilities are wanted
 */
public record Slice(
    int[] tokens,
    int from,
    int to,
    int[][] tables,
    @Nullable SamplingParams draw,
    @Nullable Scoring scoring) {
  public Slice(int[] tokens, int from, int to, int[][] tables, @Nullable SamplingParams draw) {
    this(tokens, from, to, tables, draw, null);
  }

  /** For a cache of one group. */
  public Slice(int[] tokens, int from, int to, int[] table, @Nullable SamplingParams draw) {
    this(tokens, from, to, new int[][] {table}, draw);
  }

  public int[] table(int group) {
    return tables[group];
  }

  public int length() {
    return to - from;
  }

  /** What decides the time of a pass over these slices. */
  public static PassShape shapeOf(List<Slice> batch) {
    int streams = 0;
    long streamTokens = 0;
    List<PassShape.Chunk> chunks = new ArrayList<>();
    for (Slice slice : batch) {
      if (slice.length() == 1 && slice.draw != null) {
        streams++;
        streamTokens += slice.to;
      } else {
        chunks.add(new PassShape.Chunk(slice.from, slice.to, slice.draw != null));
      }
    }
    return new PassShape(streams, streamTokens, chunks);
  }

  /**
   * Rows [from, to) of all a batch's positions. A slice that loses its end loses its draw, and none
   * keeps its scoring.
   */
  public static List<Slice> cut(List<Slice> batch, int from, int to) {
    List<Slice> parts = new ArrayList<>();
    int start = 0;
    for (Slice slice : batch) {
      int first = slice.from + Math.max(0, from - start);
      int end = slice.from + Math.min(slice.length(), to - start);
      if (first < end) {
        parts.add(
            new Slice(slice.tokens, first, end, slice.tables, end == slice.to ? slice.draw : null));
      }
      start += slice.length();
    }
    return parts;
  }
}
