package dev.baton.bench.router;

import dev.baton.protocol.AttemptId;
import dev.baton.protocol.BlockHash;
import dev.baton.protocol.Generation;
import dev.baton.protocol.Sampling;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;

/** Long prompts that share a system prompt, and caches that hold parts of them. */
final class Prompts {
  static final int BLOCK_SIZE = 64;
  static final int TOKENS = 100_000;
  static final int COUNT = 32;

  private static final int SYSTEM_TOKENS = 2048;
  private static final int VOCABULARY = 100_000;

  private final SplittableRandom random = new SplittableRandom(0);
  private final List<int[]> tokens = new ArrayList<>();
  private final List<List<BlockHash>> chains = new ArrayList<>();

  Prompts() {
    int[] system = random.ints(SYSTEM_TOKENS, 0, VOCABULARY).toArray();
    for (int i = 0; i < COUNT; i++) {
      int[] prompt = random.ints(TOKENS, 0, VOCABULARY).toArray();
      System.arraycopy(system, 0, prompt, 0, SYSTEM_TOKENS);
      tokens.add(prompt);
      chains.add(BlockHash.chain(prompt, BLOCK_SIZE));
    }
  }

  Generation any() {
    return new Generation(
        new AttemptId("bench", 0),
        tokens.get(random.nextInt(COUNT)),
        1,
        new int[0],
        Sampling.GREEDY,
        null);
  }

  /** A full cache: the system prompt, a random part of so many prompts, and strangers' blocks. */
  List<BlockHash> cache(int blocks, int prompts) {
    Set<BlockHash> cache =
        new LinkedHashSet<>(chains.getFirst().subList(0, SYSTEM_TOKENS / BLOCK_SIZE));
    for (int i = 0; i < prompts; i++) {
      List<BlockHash> chain = chains.get(random.nextInt(COUNT));
      cache.addAll(chain.subList(0, random.nextInt(chain.size() + 1)));
    }
    while (cache.size() < blocks) {
      cache.add(new BlockHash(random.nextLong(), random.nextLong()));
    }
    return List.copyOf(cache);
  }
}
