package dev.baton.protocol;

/** Consecutive blocks of a sequence, from its block number {@code first}, as ids in some pool. */
public record BlockRun(int first, int[] blocks) {
  public int end() {
    return first + blocks.length;
  }
}
