package dev.baton.model.block;

import java.util.List;

/**
 * A model's layers that have an equal cache. They share a pool and a block table, and a block holds
 * them in order.
 */
public record CacheGroup(CacheSpec spec, List<Integer> layers) {
  /** Those of its layers that lie in [from, to), which may be none. */
  public CacheGroup within(int from, int to) {
    return new CacheGroup(spec, layers.stream().filter(at -> at >= from && at < to).toList());
  }

  public long blockBytes(int blockSize) {
    return spec.tokenBytes() * layers.size() * blockSize;
  }
}
