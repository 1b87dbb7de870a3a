package dev.baton.engine.backend;

/**
 * The shape of a KV pool. A block holds its tokens' keys and values for all layers, in their order.
 *
 * @param type names the element type and the arrangement within a block; blocks can move between
 *     two pools of one model only if it and the block size are equal
 * @param blockSize in tokens
 * @param blockBytes over all regions
 */
public record KvLayout(String type, int blockSize, long blockBytes, int blocks) {
  public int blocksFor(int tokens) {
    return Math.ceilDiv(tokens, blockSize);
  }
}
