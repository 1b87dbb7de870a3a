package dev.baton.engine.backend;

import java.util.List;

/**
 * The shape of a KV pool. A block holds its tokens' keys and values for all layers, in their order.
 *
 * @param type names the element type and the arrangement within a block; blocks can move between
 *     two pools of one model only if it and the block size are equal
 * @param blockSize in tokens
 * @param blockBytes over all regions
 */
public record KvLayout(String type, int blockSize, long blockBytes, int blocks) {
  /** With each block longer by its parts in more regions. */
  public KvLayout with(List<KvRegion> more) {
    long added = more.stream().mapToLong(KvRegion::blockBytes).sum();
    return new KvLayout(type, blockSize, blockBytes + added, blocks);
  }

  public int blocksFor(int tokens) {
    return Math.ceilDiv(tokens, blockSize);
  }
}
