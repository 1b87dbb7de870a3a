package dev.baton.engine.pool;

import dev.baton.protocol.BlockHash;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds fully written blocks by their content. It has at most one entry for each block. */
final class PrefixIndex {
  private final Map<BlockHash, Integer> blockByHash = new HashMap<>();
  private final Map<Integer, BlockHash> hashByBlock = new HashMap<>();

  /** The blocks of the longest known prefix of {@code hashes}. */
  int[] match(List<BlockHash> hashes) {
    return hashes.stream().takeWhile(blockByHash::containsKey).mapToInt(blockByHash::get).toArray();
  }

  /** Records the block, unless another with the same content came first. */
  void add(int block, BlockHash hash) {
    if (blockByHash.putIfAbsent(hash, block) == null) {
      hashByBlock.put(block, hash);
    }
  }

  boolean contains(int block) {
    return hashByBlock.containsKey(block);
  }

  void remove(int block) {
    blockByHash.remove(hashByBlock.remove(block));
  }
}
