package dev.baton.engine.pool;

import dev.baton.engine.backend.KvGroup;
import dev.baton.engine.backend.KvLayout;
import dev.baton.protocol.BlockHash;
import dev.baton.protocol.PoolStatus;
import dev.baton.protocol.PrefixHit;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** The pools of all cache groups. It handles block numbers only. */
public final class KvCache {
  private final KvLayout layout;
  private final CacheFeed feed = new CacheFeed();
  private final List<BlockPool> pools;
  private final PrefixHit prefixHit;

  public KvCache(KvLayout layout) {
    this.layout = layout;
    pools =
        IntStream.range(0, layout.groups().size())
            .mapToObj(group -> new BlockPool(group, layout.groups().get(group).blocks(), feed))
            .toList();
    prefixHit = new PrefixHit(status());
  }

  /**
   * Empty tables, which share blocks only with those whose first block follows the same {@code
   * root}. Any thread may ask.
   */
  public BlockTables newTables(BlockHash root) {
    return new BlockTables(layout, pools, prefixHit, root);
  }

  public CacheFeed feed() {
    return feed;
  }

  public List<PoolStatus> status() {
    PoolStatus[] all = new PoolStatus[pools.size()];
    Arrays.setAll(all, this::statusOf);
    return List.of(all);
  }

  private PoolStatus statusOf(int index) {
    KvGroup group = layout.groups().get(index);
    return new PoolStatus(
        group.windowBlocks(layout.blockSize()), group.blockBytes(), pools.get(index).counts());
  }
}
