package dev.baton.engine.pool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.baton.engine.backend.KvLayout;
import dev.baton.protocol.BlockCounts;
import dev.baton.protocol.BlockHash;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class BlockPoolTest {
  private static final int BLOCK_SIZE = 2;

  private final KvCache cache = new KvCache(new KvLayout("test", BLOCK_SIZE, 1, 6));

  @Test
  void aWrittenPrefixIsSharedAndItsPartialTailIsNot() {
    BlockTables first = written(1, 2, 3, 4, 5);
    BlockTables second = claimed(1, 2, 3, 4, 5);

    assertThat(blocks(first)).containsExactly(0, 1, 2);
    assertThat(blocks(second)).containsExactly(0, 1, 3);
    assertThat(shared(second)).isEqualTo(2);
  }

  @Test
  void blocksThatWereNeverPublishedAreNotCached() {
    claimed(1, 2, 3, 4).release();

    assertThat(counts()).isEqualTo(new BlockCounts(6, 6, 0, 0, 0));
  }

  @Test
  void theOldestPrefixIsEvictedFromItsEnd() {
    written(1, 2, 3, 4, 5, 6).release();
    written(7, 8, 9, 10, 11, 12).release();
    claimed(0, 0).release();

    assertThat(shared(claimed(1, 2, 3, 4, 5, 6))).isEqualTo(2);
    assertThat(shared(claimed(7, 8, 9, 10, 11, 12))).isEqualTo(3);
  }

  @Test
  void aClaimThatCannotBeMetChangesNothing() {
    written(1, 2, 3, 4).release();
    claimed(5, 6, 7, 8, 9, 10);
    BlockCounts before = counts();

    int[] needsFour = {1, 2, 3, 4, 0, 0, 0};
    assertThat(claim(cache.newTables(BlockHash.ROOT), needsFour)).isFalse();
    assertThat(counts()).isEqualTo(before);
  }

  @Test
  void aQuarantineHoldsOnlyTheBlocksThatAReadCouldWrite() {
    written(1, 2).release();
    BlockTables table = claimed(1, 2, 3, 4, 5);

    table.quarantine();
    assertThat(counts()).isEqualTo(new BlockCounts(6, 3, 1, 0, 2));
    assertThat(claim(cache.newTables(BlockHash.ROOT), new int[9])).isFalse();

    table.release();
    assertThat(counts()).isEqualTo(new BlockCounts(6, 5, 1, 0, 0));
  }

  @Test
  void releasingABlockTwiceIsAFault() {
    BlockPool pool = new BlockPool(0, 1, new CacheFeed());
    pool.release(pool.take());

    assertThatIllegalStateException().isThrownBy(() -> pool.release(0));
  }

  @Test
  void blocksAreConservedAndAMatchHoldsItsPrefix() {
    Random random = new Random(1);
    List<BlockTables> live = new ArrayList<>();
    int[][] prefixIn = new int[6][];
    for (int step = 0; step < 20_000; step++) {
      int[] tokens = random.ints(1 + random.nextInt(7), 0, 2).toArray();
      BlockTables table = cache.newTables(BlockHash.ROOT);
      if (random.nextBoolean() && claim(table, tokens)) {
        for (int i = 0; i < blocks(table).length; i++) {
          int[] prefix = Arrays.copyOf(tokens, Math.min(tokens.length, (i + 1) * BLOCK_SIZE));
          if (i < shared(table)) {
            assertThat(prefixIn[blocks(table)[i]]).isEqualTo(prefix);
          }
          prefixIn[blocks(table)[i]] = prefix;
        }
        if (random.nextInt(4) == 0) {
          table.quarantine();
        } else {
          table.written(tokens, tokens.length, tokens.length);
        }
        live.add(table);
      } else if (!live.isEmpty()) {
        live.remove(random.nextInt(live.size())).release();
      }
      BlockCounts counts = counts();
      assertThat(counts.free() + counts.cached() + counts.held() + counts.quarantined())
          .isEqualTo(6);
    }
    live.forEach(BlockTables::release);
    assertThat(counts().free() + counts().cached()).isEqualTo(6);
  }

  private BlockCounts counts() {
    return cache.status().getFirst().blocks();
  }

  private static boolean claim(BlockTables table, int[] tokens) {
    return table.take(table.toCompute(tokens, tokens.length, tokens.length));
  }

  private static int[] blocks(BlockTables table) {
    return Arrays.stream(table.entries()[0]).filter(block -> block >= 0).toArray();
  }

  private static int shared(BlockTables table) {
    return table.unwritten(0).getFirst().first();
  }

  private BlockTables claimed(int... tokens) {
    BlockTables table = cache.newTables(BlockHash.ROOT);
    assertThat(claim(table, tokens)).isTrue();
    return table;
  }

  private BlockTables written(int... tokens) {
    BlockTables table = claimed(tokens);
    table.written(tokens, tokens.length, tokens.length);
    return table;
  }
}
