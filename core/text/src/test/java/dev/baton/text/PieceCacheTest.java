package dev.baton.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class PieceCacheTest {
  private static final int PIECE = 512;
  private static final int ROOMY = 1 << 20;

  @AutoClose
  private static final Tokenizer tokenizer = new Tokenizer(Models.folder("qwen3"), PIECE);

  @Test
  void aLaterTurnTokenizesOnlyItsEnd() {
    PieceCache cache = new PieceCache(ROOMY);
    assertThat(misses(cache, null, turns(0, 400))).isGreaterThan(30);

    for (int count = 401; count < 430; count++) {
      assertThat(misses(cache, null, turns(0, count))).isBetween(1L, 2L);
    }
  }

  @Test
  void aSaltSharesNothingWithAnotherOrWithNone() {
    PieceCache cache = new PieceCache(ROOMY);
    long all = misses(cache, "a", turns(0, 100));

    assertThat(misses(cache, "b", turns(0, 100))).isEqualTo(all);
    assertThat(misses(cache, null, turns(0, 100))).isEqualTo(all);
    assertThat(misses(cache, "a", turns(0, 100))).isZero();
  }

  @Test
  void aFullCacheForgetsWhatWasUsedLongestAgo() {
    PieceCache cache = new PieceCache(64 << 10);
    long first = misses(cache, null, turns(0, 40));
    misses(cache, null, turns(40, 80));

    for (int from = 100; from < 1000; from += 40) {
      misses(cache, null, turns(from, from + 40));
      assertThat(misses(cache, null, turns(40, 80))).isZero();
    }
    assertThat(misses(cache, null, turns(0, 40))).isEqualTo(first);
  }

  @Test
  void aQuotedControlTokenIsNotTakenForTheRealOne() {
    PieceCache.Partition cache = new PieceCache.Partition(new PieceCache(ROOMY), null);
    PromptText prompt = PromptText.raw(turns(0, 100));
    int[] real = tokenizer.encode(prompt, false, Integer.MAX_VALUE, cache);
    prompt.quoted().set(prompt.text().indexOf("<|im_end|>", PIECE));

    assertThat(tokenizer.encode(prompt, false, Integer.MAX_VALUE, cache))
        .isNotEqualTo(real)
        .isEqualTo(tokenizer.encode(prompt, false, Integer.MAX_VALUE, PieceCache.Partition.NONE));
  }

  /** Also checks that the cache changes no id. */
  private static long misses(PieceCache cache, String salt, String text) {
    long before = cache.misses();
    PieceCache.Partition partition = new PieceCache.Partition(cache, salt);
    assertThat(tokenizer.encode(PromptText.raw(text), false, Integer.MAX_VALUE, partition))
        .isEqualTo(tokenizer.encode(text, false));
    return cache.misses() - before;
  }

  private static String turns(int from, int to) {
    return IntStream.range(from, to)
        .mapToObj("<|im_start|>user\nIs the river %d long? 😀<|im_end|>\n"::formatted)
        .collect(Collectors.joining());
  }
}
