package dev.baton.engine.cpu;

import static dev.baton.engine.cpu.ProductTile.TOKENS;

import dev.baton.model.DType;
import dev.baton.model.Tensor;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Multiplies tokens by weight matrices, which it reads where they lie. One step takes the tokens in
 * groups, each with matrices of its own.
 */
final class Matmul {
  /** Enough to even out threads of unequal speed, few enough that each streams a long run. */
  private static final int TASKS_PER_WORKER = 16;

  /** Queries, keys and values. */
  private static final int PRODUCTS_PER_GROUP = 3;

  private final Workers workers;
  private final PackedTokens packed;
  private final Band[] desks;
  private final Workers.Task multiply = this::multiply;

  // The products of the coming step, whose bands are numbered through.
  private final Tensor[] weights;
  private final Matrix[] outputs;
  private final int[] firstTiles;
  private final int[] endTiles;
  private int products;
  private int groupStart;
  private int bands;
  private int tasks;

  /** For several groups, {@code maxTokens} is from {@link #roomFor}. */
  Matmul(Workers workers, Scratch scratch, int maxTokens, int maxColumns) {
    this.workers = workers;
    packed = new PackedTokens(workers, scratch, maxTokens, maxColumns);
    desks = new Band[workers.count()];
    Arrays.setAll(desks, _ -> new Band(packed, scratch, maxColumns));
    weights = new Tensor[PRODUCTS_PER_GROUP * Math.ceilDiv(maxTokens, TOKENS)];
    outputs = new Matrix[weights.length];
    firstTiles = new int[weights.length];
    endTiles = new int[weights.length];
  }

  /** Each group may leave a tile nearly empty. */
  static int roomFor(int tokens, int groups) {
    return tokens + Math.min(tokens, groups) * (TOKENS - 1);
  }

  /** It decides the order of a sum, so it is asked of all the matrices that a step might use. */
  static boolean areBf16(List<Tensor> weights) {
    return weights.stream().allMatch(weight -> weight.type() == DType.BF16);
  }

  /** Sets row t of {@code output} to {@code weight} times row t of {@code input}. */
  void run(Matrix input, int tokens, Tensor weight, Matrix output) {
    group(tokens).add(weight, output).run(input, null, weight.type() == DType.BF16);
  }

  /** The products that are added next take the next so many tokens. */
  Matmul group(int tokens) {
    groupStart = packed.tiles();
    packed.addGroup(tokens);
    return this;
  }

  /** Token t's result goes to row t of {@code output}. */
  Matmul add(Tensor weight, Matrix output) {
    weights[products] = weight;
    outputs[products] = output;
    firstTiles[products] = groupStart;
    endTiles[products++] = packed.tiles();
    bands += Band.countIn(weight);
    return this;
  }

  /** Computes what has been added. Token t is row {@code rows[t]} of the input, or else row t. */
  void run(Matrix input, int @Nullable [] rows, boolean bf16) {
    tasks = workers.count() == 1 ? 1 : Math.min(bands, workers.count() * TASKS_PER_WORKER);
    try {
      packed.pack(input, rows, bf16);
      workers.run(tasks, multiply);
    } finally {
      packed.clear();
      products = 0;
      bands = 0;
    }
  }

  private void multiply(int task, int worker) {
    int from = (int) ((long) task * bands / tasks);
    int to = (int) ((task + 1L) * bands / tasks);
    for (int i = 0; i < products && to > 0; i++) {
      int own = Band.countIn(weights[i]);
      desks[worker].multiply(
          weights[i], Math.max(from, 0), Math.min(to, own), firstTiles[i], endTiles[i], outputs[i]);
      from -= own;
      to -= own;
    }
  }
}
