package dev.baton.protocol;

/**
 * Consecutive blocks of a sequence, from its block number {@code first}, as ids in some node's pool
 * for a cache group.
 */
public record BlockRun(int group, int first, int[] blocks) {
  public int end() {
    return first + blocks.length;
  }

  /** The id of the sequence's block with this number. */
  public int block(int number) {
    return blocks[number - first];
  }
}
