package dev.baton.model.block;

/**
 * The shape of a layer's attention.
 *
 * @param count of query heads, a multiple of the cache's KV heads
 * @param scale multiplies a product of query and key
 * @param firstPosition no query sees a position before it, and RoPE may count from it
 */
public record Heads(int count, CacheSpec cache, double scale, int firstPosition) {
  public int queryWidth() {
    return count * cache.headDim();
  }

  public int keyWidth() {
    return cache.kvHeads() * cache.headDim();
  }
}
