package dev.baton.engine.pool;

import static java.util.Objects.requireNonNull;

import dev.baton.protocol.BlockHash;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds fully written blocks by their content. It has at most one entry for each block. */
final class PrefixIndex {
  private final Map<BlockHash, Integer> blockByHash = new HashMap<>();
  private final Map<Integer, BlockHash> hashByBlock = new HashMap<>();
  private final int group;
  private final CacheFeed feed;

  PrefixIndex(int group, CacheFeed feed) {
    this.group = group;
    this.feed = feed;
    feed.include(() -> blockByHash.keySet().stream().map(hash -> hash.inGroup(group)));
  }

  Optional<Integer> find(BlockHash hash) {
    return Optional.ofNullable(blockByHash.get(hash));
  }

  /** The blocks of the longest known prefix of {@code hashes}. */
  int[] match(List<BlockHash> hashes) {
    return hashes.stream().takeWhile(blockByHash::containsKey).mapToInt(blockByHash::get).toArray();
  }

  /** Records the block, unless another with the same content came first. */
  void add(int block, BlockHash hash) {
    if (blockByHash.putIfAbsent(hash, block) == null) {
      hashByBlock.put(block, hash);
      feed.stored(hash.inGroup(group));
    }
  }

  boolean contains(int block) {
    return hashByBlock.containsKey(block);
  }

  void remove(int block) {
    BlockHash hash = requireNonNull(hashByBlock.remove(block));
    blockByHash.remove(hash);
    feed.removed(hash.inGroup(group));
  }
}
