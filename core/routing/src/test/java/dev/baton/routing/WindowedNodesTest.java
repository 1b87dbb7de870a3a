package dev.baton.routing;

import static dev.baton.routing.placement.Disaggregation.NEVER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.protocol.BlockCounts;
import dev.baton.protocol.BlockHash;
import dev.baton.protocol.CacheEvent;
import dev.baton.protocol.PoolStatus;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Placement on nodes whose model has a window of 16 blocks. */
class WindowedNodesTest {
  private static final int[] PROMPT = Rig.prompt(1, 100 * FakeNode.BLOCK + 5);
  private static final PoolStatus FULL = pool(null, 1000);
  private static final PoolStatus WINDOWED = pool(16, 60);

  private final Rig rig = new Rig(NEVER);

  @Test
  void aPromptGoesWhereItsLastWindowIsThoughItsStartIsGone() {
    start(List.of(WINDOWED), "d1", "d2", "d3");
    cache("d1", 0, 0, 30);
    cache("d2", 0, 85, 100);
    cache("d3", 0, 80, 96);

    assertThat(rig.submit(PROMPT).route()).isEqualTo("d3-windowed");
  }

  @Test
  void aFullGroupsPrefixCountsOnlyAsFarAsItsWindowIsCachedToo() {
    start(List.of(FULL, WINDOWED), "d1", "d2");
    cache("d1", 0, 0, 100);
    cache("d1", 1, 0, 16);
    cache("d2", 0, 0, 60);
    cache("d2", 1, 44, 60);

    assertThat(rig.submit(PROMPT).route()).isEqualTo("d2-windowed");
  }

  @Test
  void aLongSequenceTakesOnlyAWindowOfAWindowedPool() {
    start(List.of(FULL, WINDOWED), "d1");

    assertThat(Stream.generate(() -> rig.submit(10_000).route()).limit(3))
        .containsOnly("d1-windowed");
    assertThat(rig.routing.queued()).isZero();
    rig.submit(10_000);
    assertThat(rig.routing.queued()).isOne();
  }

  private void start(List<PoolStatus> pools, String... names) {
    rig.list(names);
    for (String name : names) {
      rig.node(name).pools = pools;
      rig.restart(name, name + "-windowed");
    }
  }

  private void cache(String name, int group, int from, int to) {
    FakeNode node = rig.node(name);
    List<BlockHash> hashes =
        BlockHash.chain(PROMPT, FakeNode.BLOCK).subList(from, to).stream()
            .map(hash -> hash.inGroup(group))
            .toList();
    rig.routing.cached(
        node.url, new CacheEvent(node.id, node.nextCacheEvent++, hashes, List.of(), true));
  }

  private static PoolStatus pool(Integer windowBlocks, int blocks) {
    return new PoolStatus(windowBlocks, 4 << 20, new BlockCounts(blocks, blocks, 0, 0, 0));
  }
}
