package dev.baton.engine.gpu;

import dev.baton.engine.backend.Slice;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Divides a batch's attention among groups of threads; tiles.cu explains rows and tiles. A tile
 * with more than its share of the batch's keys is split, so that even one sequence's single token
 * keeps the whole GPU busy.
 *
 * @param splitRows the most rows in a tile that was split
 */
record AttentionPlan(List<Tile> tiles, List<Split> splits, int splitRows) {
  static final int WHOLE = -1;

  /** About as many groups of the attention kernel as a multiprocessor holds at once. */
  private static final int GROUPS_PER_PROCESSOR = 2;

  /** Rows [rowFrom, rowTo) of a slice against keys [keyFrom, keyTo). */
  record Tile(int slice, int rowFrom, int rowTo, int keyFrom, int keyTo, int part) {}

  /** Consecutive tiles with the same rows, whose parts are consecutive too. */
  record Split(int firstTile, int parts) {}

  static AttentionPlan of(List<Slice> batch, Shape shape, int processors) {
    List<Tile> whole = wholeTiles(batch, shape.group());
    long steps =
        whole.stream().mapToLong(tile -> Math.ceilDiv(tile.keyTo(), shape.stepKeys())).sum();
    int share = (int) Math.ceilDiv(steps, shares(shape, processors)) * shape.stepKeys();

    List<Tile> tiles = new ArrayList<>();
    List<Split> splits = new ArrayList<>();
    int part = 0;
    int splitRows = 0;
    for (Tile tile : whole) {
      if (tile.keyTo() <= share) {
        tiles.add(tile);
        continue;
      }
      splits.add(new Split(tiles.size(), Math.ceilDiv(tile.keyTo(), share)));
      splitRows = Math.max(splitRows, tile.rowTo() - tile.rowFrom());
      for (int key = 0; key < tile.keyTo(); key += share) {
        int end = Math.min(key + share, tile.keyTo());
        tiles.add(new Tile(tile.slice(), tile.rowFrom(), tile.rowTo(), key, end, part++));
      }
    }
    return new AttentionPlan(tiles, splits, splitRows);
  }

  /** A split tile has more than one share of the keys, and so fewer than two parts for each. */
  static int maxParts(Shape shape, int processors) {
    return 2 * shares(shape, processors);
  }

  static int maxTiles(Shape shape, int processors, int maxTokens, int maxSlices) {
    return maxTokens * shape.group() / Shape.TILE_ROWS + maxSlices + maxParts(shape, processors);
  }

  private static int shares(Shape shape, int processors) {
    return Math.max(1, GROUPS_PER_PROCESSOR * processors / shape.kvHeads());
  }

  /** The longest come first, so that none of them starts last. */
  private static List<Tile> wholeTiles(List<Slice> batch, int group) {
    List<Tile> tiles = new ArrayList<>();
    for (int index = 0; index < batch.size(); index++) {
      Slice slice = batch.get(index);
      int rows = slice.length() * group;
      for (int row = 0; row < rows; row += Shape.TILE_ROWS) {
        int end = Math.min(row + Shape.TILE_ROWS, rows);
        tiles.add(new Tile(index, row, end, 0, slice.from() + Math.ceilDiv(end, group), WHOLE));
      }
    }
    tiles.sort(Comparator.comparingInt(Tile::keyTo).reversed());
    return tiles;
  }
}
