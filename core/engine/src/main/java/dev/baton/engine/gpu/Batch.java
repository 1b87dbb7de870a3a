package dev.baton.engine.gpu;

/**
 * One pass's input as the kernels read it: counts, and addresses on the GPU.
 *
 * @param tables the slices' block lists, one after another
 * @param drawRows for each draw, the token of the batch whose logits it picks from
 */
record Batch(
    Array tokens,
    Array tables,
    Array tiles,
    Array splits,
    int splitRows,
    Array draws,
    Array drawRows) {

  record Array(long address, int length) {}
}
