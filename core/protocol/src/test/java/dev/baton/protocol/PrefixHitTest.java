package dev.baton.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PrefixHitTest {
  private static final int BLOCKS = 24;

  @Test
  void itIsTheLongestBoundaryBeforeWhichEveryGroupHasWhatItNeeds() {
    Random random = new Random(0);
    for (int round = 0; round < 2000; round++) {
      List<PoolStatus> pools =
          Stream.generate(() -> pool(random.nextInt(4) == 0 ? null : random.nextInt(6)))
              .limit(1 + random.nextInt(3))
              .toList();
      int[] lost = random.ints((long) pools.size() * BLOCKS, 0, 7).toArray();
      PrefixHit.Lookup cache = (group, block) -> lost[group * BLOCKS + block] > 0;

      int expected =
          IntStream.rangeClosed(0, BLOCKS)
              .filter(end -> isHit(end, pools, cache))
              .max()
              .orElseThrow();

      assertThat(new PrefixHit(pools).longest(BLOCKS, cache)).isEqualTo(expected);
    }
  }

  private static boolean isHit(int end, List<PoolStatus> pools, PrefixHit.Lookup cache) {
    return IntStream.range(0, pools.size())
        .allMatch(group -> {
          Integer window = pools.get(group).windowBlocks();
          return IntStream.range(window == null ? 0 : Math.max(0, end - window), end)
              .allMatch(block -> cache.has(group, block));
        });
  }

  private static PoolStatus pool(Integer windowBlocks) {
    return new PoolStatus(windowBlocks, 1, new BlockCounts(0, 0, 0, 0, 0));
  }
}
