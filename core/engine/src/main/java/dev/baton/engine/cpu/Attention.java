package dev.baton.engine.cpu;

import static dev.baton.engine.cpu.AttentionTile.QUERIES;
import static dev.baton.engine.cpu.AttentionTile.WIDTH;

import dev.baton.model.ModelConfig;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Causal attention over the paged pool. A query's sums run over its positions in order. */
final class Attention {
  /**
   * Up to four queries of one slice that share a KV head. Among those that use the head, query n is
   * number {@code n % group} of row {@code n / group}.
   */
  record Tile(int kvHead, int first, int count) {}

  /** One worker's rows, one for each query of a tile. */
  private record Desk(Matrix queries, Matrix scores, Matrix sums, long spare) {}

  private final Workers workers;
  private final KvPool pool;
  private final int kvHeads;
  private final int group;
  private final int headDim;
  private final int blockSize;
  private final Desk[] desks;
  private int firstVisible;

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
  }

  /** From now on no query sees position 0, whose value must still be finite. */
  void hideFirstPosition() {
    firstVisible = 1;
  }

  List<Tile> tiles(Round round) {
    List<Tile> tiles = new ArrayList<>();
    for (int from = 0, to; from < round.size(); from = to) {
      to = Math.min(from + round.row(from).remaining(), round.size());
      for (int kvHead = 0; kvHead < kvHeads; kvHead++) {
        for (int first = from * group; first < to * group; first += QUERIES) {
          tiles.add(new Tile(kvHead, first, Math.min(QUERIES, to * group - first)));
        }
      }
    }
    return tiles;
  }

  /** Replaces each query with its result. The round's keys and values are in the pool already. */
  void run(Round round, List<Tile> tiles, int layer, Matrix queries) {
    workers.run(
        tiles.size(),
        (task, worker) -> attend(round, tiles.get(task), layer, queries, desks[worker]));
  }

  private void attend(Round round, Tile tile, int layer, Matrix queries, Desk desk) {
    Round.Row last = round.row((tile.first() + tile.count() - 1) / group);
    int[] blocks = last.slice().blocks();
    int length = last.position() + 1;
    for (int i = 0; i < tile.count(); i++) {
      MemorySegment.copy(
          Raw.MEMORY, query(queries, tile, i), Raw.MEMORY, desk.queries().row(i), 4L * headDim);
    }
    score(blocks, length, layer, tile.kvHead(), desk);
    for (int i = 0; i < QUERIES; i++) {
      int visible =
          i < tile.count() ? round.row((tile.first() + i) / group).position() + 1 : length;
      weigh(desk.scores().row(i), visible, length);
    }
    mix(blocks, length, layer, tile.kvHead(), desk);
    for (int i = 0; i < tile.count(); i++) {
      float total = RowMath.sum(desk.scores().row(i), Lanes.padded(length), desk.spare());
      RowMath.times(desk.sums().row(i), 1 / total, query(queries, tile, i), headDim);
    }
  }

  private long query(Matrix queries, Tile tile, int index) {
    int number = tile.first() + index;
    return queries.at(number / group, (tile.kvHead() * group + number % group) * headDim);
  }

  /** Scores past {@code length} come from unwritten slots, and may be anything. */
  private void score(int[] blocks, int length, int layer, int kvHead, Desk desk) {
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

  private void mix(int[] blocks, int length, int layer, int kvHead, Desk desk) {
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
