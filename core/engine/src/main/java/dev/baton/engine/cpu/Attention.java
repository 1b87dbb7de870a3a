package dev.baton.engine.cpu;

import static dev.baton.engine.cpu.AttentionTile.QUERIES;
import static dev.baton.engine.cpu.AttentionTile.WIDTH;

import dev.baton.model.ModelConfig;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** Causal attention over the paged pool. A query's sums run over its positions in order. */
final class Attention {

  /** One worker's rows, one for each query of a tile. */
  private record Desk(Matrix queries, Matrix scores, Matrix sums, long spare) {}

  private final Workers workers;
  private final KvPool pool;
  private final int kvHeads;
  private final int group;
  private final int headDim;
  private final int blockSize;
  private final Desk[] desks;
  private final Workers.Task attend = this::attend;
  private int firstVisible;

  /**
   * Tile t is queries [bounds[t], bounds[t + 1]): up to four of one sequence, for any one KV head.
   * Among those that use the head, query n is number {@code n % group} of row {@code n / group}.
   */
  private final int[] bounds;

  // The current step.
  private Round round = new Round();
  private int tiles;
  private int layer;
  private Matrix queries;

  Attention(ModelConfig config, KvPool pool, int maxLength, Workers workers, Scratch scratch) {
    this.workers = workers;
    this.pool = pool;
    kvHeads = config.kvHeads();
    group = config.heads() / kvHeads;
    headDim = config.headDim();
    blockSize = pool.layout().blockSize();
    desks = new Desk[workers.count()];
    Arrays.setAll(
        desks,
        _ ->
            new Desk(
                scratch.zeroed(QUERIES, headDim),
                scratch.untouched(QUERIES, maxLength + WIDTH),
                scratch.zeroed(QUERIES, headDim),
                scratch.zeroed(1, WIDTH).address()));
    bounds = new int[Round.MAX_ROWS * Math.ceilDiv(group, QUERIES) + 1];
    queries = desks[0].queries();
  }

  /** From now on no query sees position 0, whose value must still be finite. */
  void hideFirstPosition() {
    firstVisible = 1;
  }

  /** Replaces each query with its result. The round's keys and values are in the pool already. */
  void run(Round round, int layer, Matrix queries) {
    this.round = round;
    this.layer = layer;
    this.queries = queries;
    cutTiles();
    workers.run(tiles * kvHeads, attend);
  }

  private void cutTiles() {
    tiles = 0;
    for (int end = 1; end <= round.size(); end++) {
      if (end == round.size() || !round.continues(end)) {
        for (; bounds[tiles] < end * group; tiles++) {
          bounds[tiles + 1] = Math.min(bounds[tiles] + QUERIES, end * group);
        }
      }
    }
  }

  /** Tasks go head by head, so that a head's keys and values stay in cache. */
  private void attend(int task, int worker) {
    Desk desk = desks[worker];
    int kvHead = task / tiles;
    int first = bounds[task % tiles];
    int count = bounds[task % tiles + 1] - first;
    int lastRow = (first + count - 1) / group;
    int length = round.position(lastRow) + 1;
    for (int i = 0; i < count; i++) {
      MemorySegment.copy(
          Raw.MEMORY, query(kvHead, first + i), Raw.MEMORY, desk.queries().row(i), 4L * headDim);
    }
    score(round.blocks(lastRow), length, kvHead, desk);
    for (int i = 0; i < count; i++) {
      weigh(desk.scores().row(i), round.position((first + i) / group) + 1, length);
    }
    mix(round.blocks(lastRow), length, kvHead, desk);
    for (int i = 0; i < count; i++) {
      float total = RowMath.sum(desk.scores().row(i), Lanes.padded(length), desk.spare());
      RowMath.times(desk.sums().row(i), 1 / total, query(kvHead, first + i), headDim);
    }
  }

  private long query(int kvHead, int number) {
    return queries.at(number / group, (kvHead * group + number % group) * headDim);
  }

  /** Scores past {@code length} come from unwritten slots, and may be anything. */
  private void score(int[] blocks, int length, int kvHead, Desk desk) {
    Matrix scores = desk.scores();
    int step = Math.min(WIDTH, blockSize);
    for (int from = 0; from < length; from += step) {
      long keys = pool.keys(blocks[from / blockSize], layer, kvHead) + 2L * (from % blockSize);
      AttentionTile.clear(scores.at(0, from), scores.stride());
      AttentionTile.accumulate(
          desk.queries().address(),
          desk.queries().stride(),
          keys,
          2L * blockSize,
          headDim,
          scores.at(0, from),
          scores.stride());
    }
  }

  /** Softmax but for the division. Positions that a query may not see weigh exactly zero. */
  private void weigh(long scores, int visible, int length) {
    int padded = Lanes.padded(length);
    Raw.fill(scores, 0, firstVisible, Float.NEGATIVE_INFINITY);
    Raw.fill(scores, visible, padded, Float.NEGATIVE_INFINITY);
    RowMath.exp(scores, RowMath.max(scores, padded), (float) Math.sqrt(headDim), scores, padded);
  }

  private void mix(int[] blocks, int length, int kvHead, Desk desk) {
    Matrix sums = desk.sums();
    for (int dim = 0; dim < headDim; dim += WIDTH) {
      AttentionTile.clear(sums.at(0, dim), sums.stride());
    }
    for (int from = 0; from < length; from += blockSize) {
      long values = pool.values(blocks[from / blockSize], layer, kvHead);
      int depth = Math.min(blockSize, length - from);
      for (int dim = 0; dim < headDim; dim += WIDTH) {
        AttentionTile.accumulate(
            desk.scores().at(0, from),
            desk.scores().stride(),
            values + 2L * dim,
            2L * headDim,
            depth,
            sums.at(0, dim),
            sums.stride());
      }
    }
  }
}
