package dev.baton.routing.index;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class AssumedCacheTest {
  private static final int BLOCK_BYTES =
      PromptHashes.TEXT_BLOCK_TOKENS * PromptHashes.BYTES_PER_TOKEN;

  private final NodeCache cache = NodeCacheTest.cacheOf(100);

  @Test
  void aPromptMatchesAsFarAsItsBytesAndItsRootAgree() {
    cache.assume(prompt(1, 10));
    byte[] edited = text(1, 10);
    edited[7 * BLOCK_BYTES] ^= 1;

    assertThat(cache.match(prompt(1, 20))).isEqualTo(10);
    assertThat(cache.match(PromptHashes.ofText(0, ByteBuffer.wrap(edited)))).isEqualTo(7);
    assertThat(cache.match(PromptHashes.ofText(5, ByteBuffer.wrap(text(1, 10))))).isZero();
  }

  @Test
  void whatIsSentAgainOutlivesWhatIsNotInBoundedMemory() {
    for (int seed = 1; seed < 200; seed++) {
      cache.assume(prompt(seed, 20));
      assertThat(cache.match(prompt(0, 10))).isEqualTo(seed == 1 ? 0 : 10);
      cache.assume(prompt(0, 10));
    }
    assertThat(cache.match(prompt(190, 20))).isZero();
    assertThat(cache.bytes()).isEqualTo(2 * 100 * NodeCache.BYTES_PER_BLOCK);
  }

  @Test
  void ofAPromptLongerThanThePoolItsStartIsKept() {
    cache.assume(prompt(1, 500));

    assertThat(cache.match(prompt(1, 500))).isEqualTo(50);
  }

  private static PromptHashes prompt(long seed, int blocks) {
    return PromptHashes.ofText(0, ByteBuffer.wrap(text(seed, blocks)));
  }

  private static byte[] text(long seed, int blocks) {
    byte[] text = new byte[blocks * BLOCK_BYTES];
    new SplittableRandom(seed).nextBytes(text);
    return text;
  }
}
