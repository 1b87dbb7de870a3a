package dev.baton.engine.pool;

import static java.util.Objects.requireNonNull;

import dev.baton.protocol.BlockHash;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds fully written blocks by their content. It has at most one entry for each block. */
final class PrefixIndex {
  private final Map<BlockHash, Integer> blockByHash = new HashMap<>();
  private final @Nullable BlockHash[] hashByBlock;
  private final int group;
  private final CacheFeed feed;

  PrefixIndex(int group, int blocks, CacheFeed feed) {
    hashByBlock = new BlockHash[blocks];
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
      hashByBlock[block] = hash;
      feed.stored(hash.inGroup(group));
    }
  }

  boolean contains(int block) {
    return hashByBlock[block] != null;
  }

  void remove(int block) {
    BlockHash hash = requireNonNull(hashByBlock[block]);
    hashByBlock[block] = null;
    blockByHash.remove(hash);
    feed.removed(hash.inGroup(group));
  }
}
