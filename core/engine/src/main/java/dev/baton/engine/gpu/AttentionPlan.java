package dev.baton.engine.gpu;

import dev.baton.engine.gpu.Tile.Kind;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** A batch's attention, divided among groups of threads. It is filled once and then written. */
final class AttentionPlan {
  /** Tiles with the rows of the first, and with consecutive parts. */
  record Split(Tile first, int parts) {
    static final int BYTES = Tile.BYTES + Integer.BYTES;

    void put(ByteBuffer out) {
      first.put(out);
      out.putInt(parts);
    }
  }

  private final Map<Kind, List<Tile>> tiles = new EnumMap<>(Kind.class);
  private final List<Split> splits = new ArrayList<>();
  private int parts;
  private int splitRows;

  List<Tile> tiles(Kind kind) {
    return tiles.computeIfAbsent(kind, _ -> new ArrayList<>());
  }

  List<Split> splits() {
    return splits;
  }

  /** Adds a tile, in parts of at most {@code maxKeys} if it has more. */
  void add(Kind kind, Tile tile, int maxKeys) {
    if (tile.keys() <= maxKeys) {
      tiles(kind).add(tile);
      return;
    }
    List<Tile> list = tiles(kind);
    int first = list.size();
    for (int key = tile.keyFrom(); key < tile.keyTo(); key += maxKeys) {
      list.add(tile.part(parts++, key, Math.min(key + maxKeys, tile.keyTo())));
    }
    splits.add(new Split(list.get(first), list.size() - first));
    splitRows = Math.max(splitRows, tile.rows());
  }

  /** Fills it up with idle work, to counts that a graph was captured with. */
  void pad(Kind kind, int tileCount, int splitCount, int rows) {
    tiles(kind).addAll(Collections.nCopies(tileCount - tiles(kind).size(), Tile.EMPTY));
    splits.addAll(Collections.nCopies(splitCount - splits.size(), new Split(Tile.EMPTY, 0)));
    splitRows = rows;
  }

  AttentionKernels.Work write(Structs out) {
    Map<Kind, Structs.Array> arrays = new EnumMap<>(Kind.class);
    for (Kind kind : Kind.values()) {
      arrays.put(kind, out.array(tiles(kind), Tile::put));
    }
    return new AttentionKernels.Work(arrays, out.array(splits, Split::put), splitRows);
  }
}
