package dev.baton.engine.gpu;

import dev.baton.engine.gpu.Tile.Kind;
import java.util.ArrayList;
import java.util.List;

/**
 * Cuts a batch into tiles. A tile with well over its share of the batch's keys is split, so that
 * even one sequence's single token keeps the whole GPU busy. No choice made here changes a result.
 */
record AttentionPlanner(AttentionShape shape, int processors, AttentionTuning tuning) {
  /** About as many groups as a multiprocessor needs at once. */
  static final int GROUPS_PER_PROCESSOR = 2;

  /**
   * Bounds the scratch. It lets some 250 tokens spread a context of 100,000 over the GPU. A chunk
   * that cannot takes as long as one of 500.
   */
  private static final int PARTIALS_PER_PROCESSOR = 6144;

  /** In keys. With fewer, a prompt's many partial results cost more than the split saves. */
  private static final int MIN_PROMPT_SHARE = 512;

  /** Positions [from, to) of a sequence, which start at this token of the batch. */
  record Run(int firstToken, int from, int to, int table) {
    Kind kind() {
      return to - from == 1 ? Kind.TOKEN : Kind.PROMPT;
    }
  }

  AttentionPlan plan(List<Run> runs) {
    AttentionPlan plan = emptyPlan();
    for (Kind kind : Kind.values()) {
      List<Tile> tiles = new ArrayList<>();
      runs.stream().filter(run -> run.kind() == kind).forEach(run -> tiles.addAll(tiles(run)));
      tiles.sort(AttentionPlan.LONGEST_FIRST);
      long keys = tiles.stream().mapToLong(Tile::keys).sum();
      long share =
          Math.max(Math.ceilDiv(keys, shares()), kind == Kind.PROMPT ? MIN_PROMPT_SHARE : 1);
      for (Tile tile : tiles) {
        if (tile.keys() > tuning.maxSharesUnsplit() * share) {
          plan.split(kind, tile, (int) share * tuning.sharesPerPart(kind, share));
        } else {
          plan.add(kind, tile);
        }
      }
    }
    return plan;
  }

  /**
   * For runs of one token each, followed by padded rows up to {@code rows}. Its counts depend on
   * that number alone. A padded row gets a tile with no keys, which makes its output zero.
   */
  AttentionPlan padded(List<Run> tokens, int rows) {
    AttentionPlan plan = plan(tokens);
    for (int row = tokens.size(); row < rows; row++) {
      tiles(new Run(row, 0, 1, 0))
          .forEach(tile -> plan.add(Kind.TOKEN, tile.part(Tile.WHOLE, 0, 0)));
    }
    int tileRows = tuning.rows(shape, Kind.TOKEN);
    int whole = rows * Math.ceilDiv(shape.group(), tileRows);
    int splits = Math.min(whole, shares() / tuning.maxSharesUnsplit());
    plan.pad(Kind.TOKEN, whole + shares(), splits, Math.min(shape.group(), tileRows));
    return plan;
  }

  AttentionPlan emptyPlan() {
    return new AttentionPlan(Segments.of(shape), maxPartials());
  }

  /** Each has the keys from the first that its first row sees. */
  List<Tile> tiles(Run run) {
    int group = shape.group();
    int tileRows = tuning.rows(shape, run.kind());
    List<Tile> tiles = new ArrayList<>();
    for (int row = 0, rows = (run.to() - run.from()) * group; row < rows; row += tileRows) {
      int end = Math.min(row + tileRows, rows);
      int keyTo = run.from() + Math.ceilDiv(end, group);
      int keyFrom = Math.min(shape.firstVisible(run.from() + row / group), keyTo);
      tiles.add(
          new Tile(
              run.firstToken(), run.from(), run.table(), row, end, keyFrom, keyTo, Tile.WHOLE));
    }
    return tiles;
  }

  /** Of each KV head. */
  int maxPartials() {
    return PARTIALS_PER_PROCESSOR * processors / shape.kvHeads();
  }

  long partialsBytes() {
    return maxPartials() * shape.partialBytes();
  }

  /** Of a written plan. Splitting adds at most one tile and one split for each share of a kind. */
  long maxBytes(int maxTokens) {
    long tiles = (long) maxTokens * Math.ceilDiv(shape.group(), AttentionTuning.WARP_ROWS);
    long added = (long) Kind.values().length * shares();
    return (tiles + added) * Tile.BYTES + added * AttentionPlan.Split.BYTES;
  }

  private int shares() {
    return Math.max(1, GROUPS_PER_PROCESSOR * processors / shape.kvHeads());
  }
}
