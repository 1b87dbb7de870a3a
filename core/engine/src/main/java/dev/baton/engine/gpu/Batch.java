package dev.baton.engine.gpu;

import dev.baton.engine.gpu.Structs.Array;

/**
 * One pass's input as the kernels read it: counts, and addresses on the GPU.
 *
 * @param padded whether rows were added up to a bucket. Then the tokens, the attention and the
 *     tables' address depend on the number of rows alone, so one graph serves every such batch.
 * @param tables the address of the slices' block lists, one after another
 * @param drawRows for each draw, the token of the batch whose logits it picks from
 */
record Batch(
    boolean padded,
    Array tokens,
    Attention.Work attention,
    long tables,
    Array draws,
    Array drawRows) {

  int rows() {
    return tokens.length();
  }
}
