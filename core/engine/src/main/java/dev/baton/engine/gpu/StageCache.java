package dev.baton.engine.gpu;

import dev.baton.device.Buffer;
import dev.baton.device.Gpu;
import dev.baton.device.Precision;
import dev.baton.engine.backend.KvGroup;
import dev.baton.engine.backend.KvRegion;
import dev.baton.engine.gpu.Slab.Span;
import dev.baton.engine.stage.Layers;
import dev.baton.model.block.CacheGroup;
import dev.baton.model.block.Heads;
import java.util.ArrayList;
import java.util.List;

/** A stage's part of each cache group's pool, and the ways in which its layers attend. */
final class StageCache {
  private final Layers layers;
  private final Precision precision;
  private final int blockSize;

  /** In the model's order, each with the stage's layers alone, which may be none. */
  private final List<CacheGroup> groups;

  private final List<Slab> pools;
  private final List<AttentionGroup> attention = new ArrayList<>();

  /**
   * Where a layer keeps its KV, and how it attends.
   *
   * @param attention an index into {@link #attention()}
   * @param kv the layer's part of the pool's first block
   */
  record Site(int attention, Span kv) {}

  StageCache(List<CacheGroup> all, Layers layers, Precision precision, int blockSize) {
    this.layers = layers;
    this.precision = precision;
    this.blockSize = blockSize;
    groups = all.stream().map(group -> group.within(layers.from(), layers.to())).toList();
    pools = groups.stream().map(_ -> new Slab()).toList();
  }

  Site site(int layer, Heads heads) {
    int index = groups.stream().map(CacheGroup::spec).toList().indexOf(heads.cache());
    List<Integer> own = groups.get(index).layers();
    AttentionShape shape =
        new AttentionShape(
            precision, heads.count(), heads.cache(), own.size(), blockSize, heads.firstPosition());
    AttentionGroup group = new AttentionGroup(index, shape);
    if (!attention.contains(group)) {
      attention.add(group);
    }
    Span kv = new Span(pools.get(index), own.indexOf(layer) * shape.layerBytes());
    return new Site(attention.indexOf(group), kv);
  }

  /** Of the sites so far. */
  List<AttentionGroup> attention() {
    return List.copyOf(attention);
  }

  /** With the bytes that this stage has of each block. */
  List<KvGroup> unsized() {
    return KvGroup.allUnsized(groups, blockSize);
  }

  /** One region for each group that the stage has a layer of. */
  List<KvRegion> allocate(Gpu gpu, List<KvGroup> sizes, Resources owned) {
    List<KvRegion> regions = new ArrayList<>();
    for (int group = 0; group < groups.size(); group++) {
      long blockBytes = groups.get(group).blockBytes(blockSize);
      if (blockBytes > 0) {
        Slab pool = pools.get(group);
        pool.reserve(sizes.get(group).blocks() * blockBytes);
        Buffer buffer = owned.add(pool.allocate(gpu));
        regions.add(new KvRegion(layers.toString(), group, buffer, blockBytes));
      }
    }
    return regions;
  }
}
