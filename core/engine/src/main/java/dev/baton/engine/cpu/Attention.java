package dev.baton.engine.cpu;

import static dev.baton.engine.cpu.AttentionTile.QUERIES;
import static dev.baton.engine.cpu.AttentionTile.WIDTH;

import dev.baton.model.block.Heads;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * Causal attention over the paged pool. A query's sums run over its positions in order. Those that
 * it may not see weigh exactly zero, so the bits do not depend on where a tile starts.
 */
final class Attention {

  /** One worker's rows, one for each query of a tile. */
  private record Rows(Matrix queries, Matrix scores, Matrix sums, long spare) {}

  private final Workers workers;
  private final Heads heads;
  private final float divisor;
  private final KvPool pool;
  private final int kvHeads;
  private final int group;
  private final int headDim;
  private final int blockSize;
  private final Rows[] ofWorker;
  private final Workers.Task attend = this::attend;

  /**
   * Tile t is queries [bounds[t], bounds[t + 1]): up to four of one sequence, for any one KV head.
   * Among those that use the head, query n is number {@code n % group} of row {@code n / group}.
   */
  private final int[] bounds;

  // The current step.
  private Round round = new Round();
  private int tiles;
  private int slot;
  private Matrix queries;

  Attention(Heads heads, KvPool pool, int maxLength, Workers workers, Scratch scratch) {
    this.workers = workers;
    this.pool = pool;
    this.heads = heads;
    divisor = (float) (1 / heads.scale());
    kvHeads = heads.cache().kvHeads();
    group = heads.count() / kvHeads;
    headDim = heads.cache().headDim();
    blockSize = pool.blockSize();
    ofWorker = new Rows[workers.count()];
    Arrays.setAll(
        ofWorker,
        _ ->
            new Rows(
                scratch.zeroed(QUERIES, headDim),
                scratch.untouched(QUERIES, maxLength + WIDTH),
                scratch.zeroed(QUERIES, headDim),
                scratch.zeroed(1, WIDTH).address()));
    bounds = new int[Round.MAX_ROWS * Math.ceilDiv(group, QUERIES) + 1];
    queries = ofWorker[0].queries();
  }

  /** Replaces each query with its result. The round's keys and values are in the pool already. */
  void run(Round round, int slot, Matrix queries) {
    this.round = round;
    this.slot = slot;
    this.queries = queries;
    cutTiles();
    workers.run(tiles * kvHeads, attend);
  }

  private void cutTiles() {
    tiles = 0;
    for (int end = 1; end <= round.size(); end++) {
      if (end == round.size() || !round.continues(end, pool.group())) {
        for (; bounds[tiles] < end * group; tiles++) {
          bounds[tiles + 1] = Math.min(bounds[tiles] + QUERIES, end * group);
        }
      }
    }
  }

  /** Tasks go head by head, so that a head's keys and values stay in cache. */
  private void attend(int task, int worker) {
    Rows own = ofWorker[worker];
    int kvHead = task / tiles;
    int first = bounds[task % tiles];
    int count = bounds[task % tiles + 1] - first;
    int lastRow = (first + count - 1) / group;
    int[] table = round.table(lastRow, pool.group());
    int start = heads.cache().firstVisible(round.position(first / group)) & -blockSize;
    int length = round.position(lastRow) + 1;
    for (int i = 0; i < count; i++) {
      MemorySegment.copy(
          Raw.MEMORY, query(kvHead, first + i), Raw.MEMORY, own.queries().row(i), 4L * headDim);
    }
    score(table, start, length, kvHead, own);
    for (int i = 0; i < count; i++) {
      weigh(own.scores().row(i), round.position((first + i) / group), start, length);
    }
    mix(table, start, length, kvHead, own);
    for (int i = 0; i < count; i++) {
      float total =
          RowMath.sum(own.scores().at(i, start), Lanes.padded(length - start), own.spare());
      RowMath.times(own.sums().row(i), 1 / total, query(kvHead, first + i), headDim);
    }
  }

  private long query(int kvHead, int number) {
    return queries.at(number / group, (kvHead * group + number % group) * headDim);
  }

  /** Scores past {@code length} come from unwritten slots, and may be anything. */
  private void score(int[] table, int start, int length, int kvHead, Rows own) {
    Matrix scores = own.scores();
    int step = Math.min(WIDTH, blockSize);
    for (int from = start; from < length; from += step) {
      long keys = pool.keys(table[from / blockSize], slot, kvHead) + 2L * (from % blockSize);
      AttentionTile.clear(scores.at(0, from), scores.stride());
      AttentionTile.accumulate(
          own.queries().address(),
          own.queries().stride(),
          keys,
          2L * blockSize,
          headDim,
          scores.at(0, from),
          scores.stride());
    }
  }

  /** Softmax but for the division. The values that it hides must still be finite. */
  private void weigh(long scores, int position, int start, int length) {
    int firstVisible = Math.max(heads.firstPosition(), heads.cache().firstVisible(position));
    int padded = Lanes.padded(length);
    Raw.fill(scores, start, firstVisible, Float.NEGATIVE_INFINITY);
    Raw.fill(scores, position + 1, padded, Float.NEGATIVE_INFINITY);
    long first = scores + 4L * start;
    RowMath.exp(first, RowMath.max(first, padded - start), divisor, first, padded - start);
  }

  private void mix(int[] table, int start, int length, int kvHead, Rows own) {
    Matrix sums = own.sums();
    for (int dim = 0; dim < headDim; dim += WIDTH) {
      AttentionTile.clear(sums.at(0, dim), sums.stride());
    }
    for (int from = start; from < length; from += blockSize) {
      long values = pool.values(table[from / blockSize], slot, kvHead);
      int depth = Math.min(blockSize, length - from);
      for (int dim = 0; dim < headDim; dim += WIDTH) {
        AttentionTile.accumulate(
            own.scores().at(0, from),
            own.scores().stride(),
            values + 2L * dim,
            2L * headDim,
            depth,
            sums.at(0, dim),
            sums.stride());
      }
    }
  }
}
