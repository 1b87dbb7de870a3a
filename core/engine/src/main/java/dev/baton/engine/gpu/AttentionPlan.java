package dev.baton.engine.gpu;

import dev.baton.engine.gpu.Tile.Kind;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** A batch's attention, divided among groups of threads. It is filled once and then written. */
final class AttentionPlan {
  /** A tile whose parts leave a partial result for each of its rows and segments. */
  record Split(Tile tile, int segments) {
    static final int BYTES = Tile.BYTES + Integer.BYTES;

    void put(ByteBuffer out) {
      tile.put(out);
      out.putInt(segments);
    }
  }

  static final Comparator<Tile> LONGEST_FIRST = Comparator.comparingInt(tile -> -tile.keys());

  private final Segments segments;
  private final int maxPartials;
  private final Map<Kind, List<Tile>> tiles = new EnumMap<>(Kind.class);
  private final List<Split> splits = new ArrayList<>();
  private int partials;
  private int splitRows;

  /** There is room for {@code maxPartials} partial results of each KV head. */
  AttentionPlan(Segments segments, int maxPartials) {
    this.segments = segments;
    this.maxPartials = maxPartials;
  }

  List<Tile> tiles(Kind kind) {
    return tiles.computeIfAbsent(kind, _ -> new ArrayList<>());
  }

  List<Split> splits() {
    return splits;
  }

  /** Of each KV head. */
  int partials() {
    return partials;
  }

  /** That {@link #write} writes. */
  long bytes() {
    long tileCount = tiles.values().stream().mapToLong(List::size).sum();
    return tileCount * Tile.BYTES + (long) splits.size() * Split.BYTES;
  }

  void add(Kind kind, Tile tile) {
    tiles(kind).add(tile);
  }

  /**
   * Adds a tile in parts of whole segments, all but the last with at least {@code minKeys}. It
   * stays whole if there is no room for its partial results.
   */
  void split(Kind kind, Tile tile, int minKeys) {
    int count = segments.count(tile.keyFrom(), tile.keyTo());
    if (count < 2 || partials + count * tile.rows() > maxPartials) {
      add(kind, tile);
      return;
    }
    splits.add(new Split(tile.part(partials, tile.keyFrom(), tile.keyTo()), count));
    splitRows = Math.max(splitRows, tile.rows());
    for (int from = tile.keyFrom(), to; from < tile.keyTo(); from = to) {
      to = Math.min(segments.end(from + minKeys - 1), tile.keyTo());
      add(kind, tile.part(partials, from, to));
      partials += segments.count(from, to) * tile.rows();
    }
  }

  /** Fills it up with idle work, to counts that a graph was captured with. */
  void pad(Kind kind, int tileCount, int splitCount, int rows) {
    tiles(kind).addAll(Collections.nCopies(tileCount - tiles(kind).size(), Tile.EMPTY));
    splits.addAll(Collections.nCopies(splitCount - splits.size(), new Split(Tile.EMPTY, 0)));
    splitRows = rows;
  }

  /** The longest tiles come first, so that none of them starts last. Idle ones stay at the end. */
  AttentionKernels.Work write(Structs out) {
    Map<Kind, Structs.Array> arrays = new EnumMap<>(Kind.class);
    for (Kind kind : Kind.values()) {
      tiles(kind).sort(LONGEST_FIRST);
      arrays.put(kind, out.array(tiles(kind), Tile::put));
    }
    return new AttentionKernels.Work(arrays, out.array(splits, Split::put), splitRows);
  }
}
