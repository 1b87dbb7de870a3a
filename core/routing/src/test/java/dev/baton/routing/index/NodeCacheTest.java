package dev.baton.routing.index;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.protocol.AttemptId;
import dev.baton.protocol.BlockCounts;
import dev.baton.protocol.BlockHash;
import dev.baton.protocol.CacheEvent;
import dev.baton.protocol.Generation;
import dev.baton.protocol.PoolStatus;
import dev.baton.protocol.Sampling;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NodeCacheTest {
  private static final int[] TOKENS = IntStream.rangeClosed(0, 64).toArray();
  private static final List<BlockHash> CHAIN = BlockHash.chain(TOKENS, 1).subList(0, 64);
  private static final PromptHashes PROMPT =
      PromptHashes.of(
          new Generation(new AttemptId("c", 0), TOKENS, 1, new int[0], Sampling.GREEDY, null), 1);

  @Test
  void itEqualsTheNodesSetAfterEveryEvent() {
    for (int seed = 0; seed < 50; seed++) {
      SplittableRandom random = new SplittableRandom(seed);
      int pool = 1 + random.nextInt(CHAIN.size());
      NodeCache cache = cacheOf(pool);
      List<BlockHash> truth = new ArrayList<>();
      for (int sequence = 0; sequence < 200; sequence++) {
        BlockHash added = CHAIN.get(random.nextInt(CHAIN.size()));
        List<BlockHash> stored = truth.contains(added) ? List.of() : List.of(added);
        List<BlockHash> removed =
            truth.size() + stored.size() > pool
                ? List.of(truth.remove(random.nextInt(pool)))
                : List.of();
        truth.addAll(stored);
        assertThat(cache.apply(new CacheEvent("n", sequence, stored, removed, true))).isTrue();
        assertThat(contents(cache)).as("seed %d", seed).isEqualTo(Set.copyOf(truth));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 3})
  void aGapOrARepeatEmptiesItUntilANewSnapshot(long wrong) {
    NodeCache cache = cacheOf(64);
    cache.apply(stored(0, 0, 4));
    cache.apply(stored(1, 4, 8));
    assertThat(cache.match(PROMPT)).isEqualTo(8);

    assertThat(cache.apply(stored(wrong, 8, 9))).isFalse();
    assertThat(cache.apply(stored(2, 0, 9))).isFalse();
    assertThat(contents(cache)).isEmpty();

    assertThat(cache.apply(stored(0, 0, 2))).isTrue();
    assertThat(cache.match(PROMPT)).isEqualTo(2);
  }

  @Test
  void aNewSnapshotReplacesAllThatWasKnown() {
    NodeCache cache = cacheOf(64);
    cache.apply(stored(0, 0, 8));
    cache.apply(stored(0, 8, 9));
    assertThat(contents(cache)).containsExactly(CHAIN.get(8));
  }

  @Test
  void itNeverGrowsWhateverANodeSendsOrClaims() {
    NodeCache cache = cacheOf(10);
    cache.apply(stored(0, 0, 64));
    assertThat(contents(cache)).hasSize(10);
    assertThat(cache.bytes()).isEqualTo(10 * NodeCache.BYTES_PER_BLOCK);
    assertThat(cacheOf(Integer.MAX_VALUE).bytes()).isEqualTo(16 << 20);
  }

  static NodeCache cacheOf(int blocks) {
    return new NodeCache(
        List.of(new PoolStatus(null, 1, new BlockCounts(blocks, blocks, 0, 0, 0))));
  }

  private static CacheEvent stored(long sequence, int from, int to) {
    return new CacheEvent("n", sequence, CHAIN.subList(from, to), List.of(), true);
  }

  private static Set<BlockHash> contents(NodeCache cache) {
    return IntStream.range(0, CHAIN.size())
        .filter(block -> cache.has(PROMPT, 0, block))
        .mapToObj(CHAIN::get)
        .collect(Collectors.toSet());
  }
}
