package dev.baton.routing.index;

import dev.baton.protocol.BlockHash;
import dev.baton.protocol.Generation;

/** The full blocks of a prompt that a node could reuse, named as nodes name them. Immutable. */
public final class PromptHashes {
  public static final PromptHashes NONE = new PromptHashes(new long[0], 1);

  private final long[] keys;
  private final int blockSize;

  private PromptHashes(long[] keys, int blockSize) {
    this.keys = keys;
    this.blockSize = blockSize;
  }

  /** The last token is always computed, for its logits, and so is all of a prompt being scored. */
  public static PromptHashes of(Generation request, int blockSize) {
    if (request.promptLogprobs() != null) {
      return NONE;
    }
    long[] keys = new long[(request.tokens().length - 1) / blockSize];
    BlockHash last = BlockHash.root(request.cacheSalt());
    for (int block = 0; block < keys.length; block++) {
      last = last.followedBy(request.tokens(), block * blockSize, blockSize);
      keys[block] = KeySet.keyOf(last);
    }
    return new PromptHashes(keys, blockSize);
  }

  public int blocks() {
    return keys.length;
  }

  public int blockSize() {
    return blockSize;
  }

  /** Stands for the block and all before it. */
  public long key(int block) {
    return keys[block];
  }
}
