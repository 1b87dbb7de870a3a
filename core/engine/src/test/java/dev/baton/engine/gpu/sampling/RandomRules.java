package dev.baton.engine.gpu.sampling;

import dev.baton.engine.backend.LogitBias;
import dev.baton.engine.backend.LogitsRules;
import dev.baton.engine.backend.Penalties;
import dev.baton.engine.backend.SamplingParams;
import dev.baton.engine.backend.Slice;
import dev.baton.engine.backend.TokenMask;
import dev.baton.protocol.Adjustments;
import dev.baton.protocol.Generation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/** Seeded mixes of every adjustment, for sequences that grow, leave and come back. */
final class RandomRules {
  /** A pass of one-token slices, of which all draw. */
  record Pass(List<Slice> slices, List<LogitsRules> rules) {}

  private final int vocabulary;
  private final Random random;
  private final List<Penalties.History> histories = new ArrayList<>();

  /** The first prompt is longer than a GPU counts in one launch. */
  RandomRules(int vocabulary, int sequences, long seed) {
    this.vocabulary = vocabulary;
    random = new Random(seed);
    for (int i = 0; i < sequences; i++) {
      int prompt = i == 0 ? 66_000 : 1 + random.nextInt(300);
      histories.add(new Penalties.History(new Object(), tokens(prompt + 2000), prompt, prompt));
    }
  }

  /** Row {@code r} uses block {@code r}. Neighbours may be of one sequence, as guesses are. */
  Pass next(int rows) {
    histories.replaceAll(it ->
        new Penalties.History(
            it.key(), it.tokens(), it.promptLength(), it.length() + random.nextInt(20)));
    List<Slice> slices = new ArrayList<>();
    List<LogitsRules> rules = new ArrayList<>();
    for (int row = 0, sequence = 0; row < rows; row++) {
      slices.add(new Slice(tokens(1), 0, 1, new int[] {row}, draw()));
      if (row == 0 || random.nextInt(6) > 0) {
        Penalties.History history = histories.get(sequence % histories.size());
        rules.add(
            new LogitsRules(
                row,
                bias(),
                row == 0 || random.nextBoolean() ? penalties(history) : null,
                random.nextBoolean() ? mask() : null,
                random.nextBoolean() ? random.nextInt(Generation.MAX_TOP_LOGPROBS + 1) : null));
      }
      sequence += random.nextInt(4);
    }
    return new Pass(slices, rules);
  }

  private SamplingParams draw() {
    return new SamplingParams(
        either(0, random.nextFloat(0.1f, 2)) + either(0, 0.05f),
        random.nextBoolean() ? 0 : 1 + random.nextInt(60),
        either(1, random.nextFloat(0.3f, 1)),
        either(0, random.nextFloat(0.5f)),
        random.nextDouble());
  }

  private LogitBias bias() {
    Map<Integer, Float> bias = new HashMap<>();
    int entries = random.nextBoolean() ? 0 : random.nextInt(Adjustments.MAX_BIASED_TOKENS);
    Arrays.stream(tokens(entries)).forEach(token -> bias.put(token, random.nextFloat(-8, 8)));
    return LogitBias.of(bias);
  }

  private Penalties penalties(Penalties.History history) {
    return new Penalties(
        either(1, random.nextFloat(0.5f, 2)),
        either(0, random.nextFloat(-2, 2)),
        either(0, random.nextFloat(-2, 2)),
        history,
        tokens(random.nextInt(5)));
  }

  /** A few tokens, as between a schema's strings, or many, as within one. */
  private TokenMask mask() {
    TokenMask mask = TokenMask.empty(vocabulary);
    if (random.nextBoolean()) {
      Arrays.setAll(mask.words(), _ -> random.nextLong());
    }
    Arrays.stream(tokens(1 + random.nextInt(9))).forEach(token -> mask.set(token, true));
    return mask;
  }

  /** Half are of the last few ids, so that they repeat and the rules meet. */
  private int[] tokens(int count) {
    return IntStream.range(0, count)
        .map(_ -> vocabulary - 1 - random.nextInt(random.nextBoolean() ? 12 : vocabulary))
        .toArray();
  }

  private float either(float one, float other) {
    return random.nextBoolean() ? one : other;
  }
}
