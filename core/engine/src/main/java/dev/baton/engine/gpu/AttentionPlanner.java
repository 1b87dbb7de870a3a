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
 * @param firstKey the first position that is attended to. Only general tiles take any but 0.
 */
record AttentionPlanner(Shape shape, int processors, Set<Kind> kinds, int firstKey) {
  /** About as many groups as a multiprocessor needs at once. */
  private static final int GROUPS_PER_PROCESSOR = 2;

  /** Positions [from, to) of a sequence, which start at this token of the batch. */
  record Run(int firstToken, int from, int to, int table) {
    List<Tile> tiles(int group, Kind kind) {
      List<Tile> tiles = new ArrayList<>();
      for (int row = 0, rows = (to - from) * group; row < rows; row += kind.rows()) {
        int end = Math.min(row + kind.rows(), rows);
        int keys = from + Math.ceilDiv(end, group);
        tiles.add(new Tile(firstToken, from, table, row, end, 0, keys, Tile.WHOLE));
      }
      return tiles;
    }
  }

  AttentionPlanner(Shape shape, int processors, Set<Kind> kinds) {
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
      whole.computeIfAbsent(kind, _ -> new ArrayList<>()).addAll(run.tiles(shape.group(), kind));
    }
    AttentionPlan plan = new AttentionPlan();
    whole.forEach((kind, tiles) -> {
      // The longest come first, so that none of them starts last.
      tiles.sort(Comparator.comparingInt(Tile::keyTo).reversed());
      int share = kind == Kind.WIDE ? Integer.MAX_VALUE : share(tiles);
      tiles.forEach(tile -> plan.add(kind, tile.part(Tile.WHOLE, firstKey, tile.keyTo()), share));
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
      for (Tile tile : new Run(row, 0, 1, 0).tiles(shape.group(), kind)) {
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
    long tiles = (long) maxTokens * shape.group() / Shape.TILE_ROWS + maxRuns + maxParts();
    return tiles * Tile.BYTES + (long) maxParts() * AttentionPlan.Split.BYTES;
  }

  private Kind tokenKind() {
    return kinds.contains(Kind.TOKEN) ? Kind.TOKEN : Kind.GENERAL;
  }

  /** With fewer, the general kernel is faster, since its tiles can be split. */
  private boolean fillsHalfTheGpuWithWideTiles(List<Run> runs) {
    return 2 * runs.stream().mapToInt(this::wideTiles).sum() * shape.kvHeads() >= processors;
  }

  private int wideTiles(Run run) {
    return (run.to() - run.from()) * shape.group() / Shape.WIDE_ROWS;
  }

  /** In keys, and a whole number of steps. */
  private int share(List<Tile> tiles) {
    long steps =
        tiles.stream().mapToLong(tile -> Math.ceilDiv(tile.keyTo(), shape.stepKeys())).sum();
    return (int) Math.ceilDiv(steps, shares()) * shape.stepKeys();
  }

  private int shares() {
    return Math.max(1, GROUPS_PER_PROCESSOR * processors / shape.kvHeads());
  }
}
