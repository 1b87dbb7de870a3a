package dev.baton.engine.gpu;

import dev.baton.engine.gpu.Tile.Kind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Cuts a batch into tiles and gives each to the kernel that suits it. A tile with more than its
 * share of the batch's keys is split, so that even one sequence's single token keeps the whole GPU
 * busy.
 *
 * @param kinds those that there is a kernel for
 * @param firstKey no position before it is attended to. Only general tiles take any but 0.
 */
record AttentionPlanner(AttentionShape shape, int processors, Set<Kind> kinds, int firstKey) {
  /** About as many groups as a multiprocessor needs at once. */
  private static final int GROUPS_PER_PROCESSOR = 2;

  /** Positions [from, to) of a sequence, which start at this token of the batch. */
  record Run(int firstToken, int from, int to, int table) {
    /** Each starts at the window of its first row. */
    List<Tile> tiles(AttentionShape shape, Kind kind) {
      int group = shape.group();
      int alignment = kind.keyAlignment(shape.blockSize());
      List<Tile> tiles = new ArrayList<>();
      for (int row = 0, rows = (to - from) * group; row < rows; row += kind.rows()) {
        int end = Math.min(row + kind.rows(), rows);
        int keyFrom = shape.cache().firstVisible(from + row / group) / alignment * alignment;
        int keyTo = from + Math.ceilDiv(end, group);
        tiles.add(new Tile(firstToken, from, table, row, end, keyFrom, keyTo, Tile.WHOLE));
      }
      return tiles;
    }
  }

  AttentionPlanner(AttentionShape shape, int processors, Set<Kind> kinds) {
    this(shape, processors, kinds, 0);
  }

  AttentionPlan plan(List<Run> runs) {
    boolean wide = kinds.contains(Kind.WIDE) && fillsHalfTheGpuWithWideTiles(runs);
    Map<Kind, List<Tile>> whole = new EnumMap<>(Kind.class);
    for (Run run : runs) {
      Kind kind =
          run.to() - run.from() == 1
              ? tokenKind()
              : wide && wideTiles(run) > 0 ? Kind.WIDE : Kind.GENERAL;
      whole.computeIfAbsent(kind, _ -> new ArrayList<>()).addAll(run.tiles(shape, kind));
    }
    AttentionPlan plan = new AttentionPlan();
    whole.forEach((kind, tiles) -> {
      // The longest come first, so that none of them starts last.
      tiles.sort(Comparator.comparingInt(Tile::keys).reversed());
      int share = kind == Kind.WIDE ? Integer.MAX_VALUE : share(tiles);
      tiles.forEach(tile -> plan.add(kind, fromFirstKey(tile), share));
    });
    return plan;
  }

  /**
   * For runs of one token each, followed by padded rows up to {@code rows}. Its counts depend on
   * that number alone. A padded row gets a tile with no keys, which makes its output zero.
   */
  AttentionPlan padded(List<Run> tokens, int rows) {
    AttentionPlan plan = plan(tokens);
    Kind kind = tokenKind();
    for (int row = tokens.size(); row < rows; row++) {
      for (Tile tile : new Run(row, 0, 1, 0).tiles(shape, kind)) {
        plan.add(kind, tile.part(Tile.WHOLE, 0, 0), 0);
      }
    }
    int whole = rows * Math.ceilDiv(shape.group(), kind.rows());
    plan.pad(
        kind, whole + shares(), Math.min(whole, shares()), Math.min(shape.group(), kind.rows()));
    return plan;
  }

  /**
   * A split tile has more than one share of its kind's keys, and so fewer than two parts for each.
   * Two kinds are split.
   */
  int maxParts() {
    return 2 * 2 * shares();
  }

  long maxBytes(int maxTokens, int maxRuns) {
    long tiles = (long) maxTokens * shape.group() / AttentionShape.TILE_ROWS + maxRuns + maxParts();
    return tiles * Tile.BYTES + (long) maxParts() * AttentionPlan.Split.BYTES;
  }

  private Tile fromFirstKey(Tile tile) {
    return tile.part(Tile.WHOLE, Math.max(firstKey, tile.keyFrom()), tile.keyTo());
  }

  private Kind tokenKind() {
    return kinds.contains(Kind.TOKEN) ? Kind.TOKEN : Kind.GENERAL;
  }

  /** With fewer, the general kernel is faster, since its tiles can be split. */
  private boolean fillsHalfTheGpuWithWideTiles(List<Run> runs) {
    return 2 * runs.stream().mapToInt(this::wideTiles).sum() * shape.kvHeads() >= processors;
  }

  private int wideTiles(Run run) {
    return (run.to() - run.from()) * shape.group() / AttentionShape.WIDE_ROWS;
  }

  /** In keys, and a whole number of steps. */
  private int share(List<Tile> tiles) {
    long steps =
        tiles.stream().mapToLong(tile -> Math.ceilDiv(tile.keys(), shape.stepKeys())).sum();
    return (int) Math.ceilDiv(steps, shares()) * shape.stepKeys();
  }

  private int shares() {
    return Math.max(1, GROUPS_PER_PROCESSOR * processors / shape.kvHeads());
  }
}
