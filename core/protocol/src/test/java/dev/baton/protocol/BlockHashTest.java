package dev.baton.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class BlockHashTest {
  @Test
  void onlyFullBlocksAreHashed() {
    assertThat(BlockHash.chain(new int[] {1, 2, 3, 4, 5}, 2))
        .hasSize(2)
        .isEqualTo(BlockHash.chain(new int[] {1, 2, 3, 4}, 2));
  }

  @Test
  void equalTokensAfterAnotherPrefixAreAnotherBlock() {
    List<BlockHash> one = BlockHash.chain(new int[] {1, 2, 3, 4, 7, 8}, 2);
    List<BlockHash> other = BlockHash.chain(new int[] {1, 2, 4, 3, 7, 8}, 2);
    assertThat(one.get(0)).isEqualTo(other.get(0));
    assertThat(one.subList(1, 3)).doesNotContainAnyElementsOf(other);
  }
}
