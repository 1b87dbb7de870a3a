package dev.baton.engine.pool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.baton.protocol.BlockCounts;
import dev.baton.protocol.BlockHash;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class BlockPoolTest {
  private static final int BLOCK_SIZE = 2;

  private final BlockPool pool = new BlockPool(6);

  @Test
  void aWrittenPrefixIsSharedAndItsPartialTailIsNot() {
    BlockTable first = written(1, 2, 3, 4, 5);
    BlockTable second = claimed(1, 2, 3, 4, 5);

    assertThat(first.blocks()).containsExactly(0, 1, 2);
    assertThat(second.blocks()).containsExactly(0, 1, 3);
    assertThat(second.publishedBlocks()).isEqualTo(2);
  }

  @Test
  void blocksThatWereNeverPublishedAreNotCached() {
    claimed(1, 2, 3, 4).release();

    assertThat(pool.counts()).isEqualTo(new BlockCounts(6, 6, 0, 0, 0));
  }

  @Test
  void theOldestPrefixIsEvictedFromItsEnd() {
    written(1, 2, 3, 4, 5, 6).release();
    written(7, 8, 9, 10, 11, 12).release();
    claimed(0, 0).release();

    assertThat(claimed(1, 2, 3, 4, 5, 6).publishedBlocks()).isEqualTo(2);
    assertThat(claimed(7, 8, 9, 10, 11, 12).publishedBlocks()).isEqualTo(3);
  }

  @Test
  void aClaimThatCannotBeMetChangesNothing() {
    written(1, 2, 3, 4).release();
    claimed(5, 6, 7, 8, 9, 10);
    BlockCounts before = pool.counts();

    int[] needsFour = {1, 2, 3, 4, 0, 0, 0};
    assertThat(new BlockTable(pool, BLOCK_SIZE, BlockHash.ROOT).claim(needsFour, 7, 7)).isFalse();
    assertThat(pool.counts()).isEqualTo(before);
  }

  @Test
  void aQuarantineHoldsOnlyTheBlocksThatAReadCouldWrite() {
    written(1, 2).release();
    BlockTable table = claimed(1, 2, 3, 4, 5);

    table.quarantine();
    assertThat(pool.counts()).isEqualTo(new BlockCounts(6, 3, 1, 0, 2));
    assertThat(pool.claim(List.of(), 5)).isEmpty();

    table.release();
    assertThat(pool.counts()).isEqualTo(new BlockCounts(6, 5, 1, 0, 0));
  }

  @Test
  void releasingABlockTwiceIsAFault() {
    claimed(1).release();

    assertThatIllegalStateException().isThrownBy(() -> pool.release(0));
  }

  @Test
  void blocksAreConservedAndAMatchHoldsItsPrefix() {
    Random random = new Random(1);
    List<BlockTable> live = new ArrayList<>();
    int[][] prefixIn = new int[6][];
    for (int step = 0; step < 20_000; step++) {
      int[] tokens = random.ints(1 + random.nextInt(7), 0, 2).toArray();
      BlockTable table = new BlockTable(pool, BLOCK_SIZE, BlockHash.ROOT);
      if (random.nextBoolean() && table.claim(tokens, tokens.length, tokens.length)) {
        for (int i = 0; i < table.blocks().length; i++) {
          int[] prefix = Arrays.copyOf(tokens, Math.min(tokens.length, (i + 1) * BLOCK_SIZE));
          if (i < table.publishedBlocks()) {
            assertThat(prefixIn[table.blocks()[i]]).isEqualTo(prefix);
          }
          prefixIn[table.blocks()[i]] = prefix;
        }
        if (random.nextInt(4) == 0) {
          table.quarantine();
        } else {
          table.publish(tokens, tokens.length);
        }
        live.add(table);
      } else if (!live.isEmpty()) {
        live.remove(random.nextInt(live.size())).release();
      }
      BlockCounts counts = pool.counts();
      assertThat(counts.free() + counts.cached() + counts.held() + counts.quarantined())
          .isEqualTo(6);
    }
    live.forEach(BlockTable::release);
    assertThat(pool.counts().free() + pool.counts().cached()).isEqualTo(6);
  }

  private BlockTable claimed(int... tokens) {
    BlockTable table = new BlockTable(pool, BLOCK_SIZE, BlockHash.ROOT);
    assertThat(table.claim(tokens, tokens.length, tokens.length)).isTrue();
    return table;
  }

  private BlockTable written(int... tokens) {
    BlockTable table = claimed(tokens);
    table.publish(tokens, tokens.length);
    return table;
  }
}
