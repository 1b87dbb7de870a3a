package dev.baton.engine.cpu;

import dev.baton.model.DType;
import dev.baton.model.Tensor;
import java.util.Arrays;

/** Multiplies tokens by weight matrices, which it reads where they are mapped. */
final class Matmul {
  /** Enough to even out threads of unequal speed, few enough that each streams a long run. */
  private static final int TASKS_PER_WORKER = 16;

  /** Queries, keys and values. */
  private static final int MAX_PRODUCTS = 3;

  private final Workers workers;
  private final PackedTokens packed;
  private final Band[] desks;
  private final Workers.Task multiply = this::multiply;

  // The products of the coming step, whose bands are numbered through.
  private final Tensor[] weights = new Tensor[MAX_PRODUCTS];
  private final Matrix[] outputs = new Matrix[MAX_PRODUCTS];
  private int products;
  private int bands;
  private int tasks;

  Matmul(Workers workers, Scratch scratch, int maxTokens, int maxColumns) {
    this.workers = workers;
    packed = new PackedTokens(workers, scratch, maxTokens, maxColumns);
    desks = new Band[workers.count()];
    Arrays.setAll(desks, _ -> new Band(packed, scratch, maxColumns));
  }

  /** Sets row t of {@code output} to {@code weight} times row t of {@code input}. */
  void run(Matrix input, int tokens, Tensor weight, Matrix output) {
    add(weight, output).run(input, tokens);
  }

  /** Adds a product to those that the next {@link #run(Matrix, int)} computes as one step. */
  Matmul add(Tensor weight, Matrix output) {
    weights[products] = weight;
    outputs[products++] = output;
    bands += Band.countIn(weight);
    return this;
  }

  void run(Matrix input, int tokens) {
    boolean bf16 = true;
    for (int i = 0; i < products; i++) {
      bf16 &= weights[i].type() == DType.BF16;
    }
    tasks = workers.count() == 1 ? 1 : Math.min(bands, workers.count() * TASKS_PER_WORKER);
    try {
      packed.pack(input, tokens, bf16);
      workers.run(tasks, multiply);
    } finally {
      products = 0;
      bands = 0;
    }
  }

  private void multiply(int task, int worker) {
    int from = task * bands / tasks;
    int to = (task + 1) * bands / tasks;
    for (int i = 0; i < products; i++) {
      int own = Band.countIn(weights[i]);
      desks[worker].multiply(weights[i], Math.max(from, 0), Math.min(to, own), outputs[i]);
      from -= own;
      to -= own;
    }
  }
}
