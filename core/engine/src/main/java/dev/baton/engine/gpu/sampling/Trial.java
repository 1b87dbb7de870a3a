package dev.baton.engine.gpu.sampling;

import dev.baton.engine.backend.SamplingParams;
import dev.baton.engine.gpu.sampling.Rows.Row;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/**
 * Made-up rows on which right samplers agree exactly, though each rounds in its own way. Only so
 * many tokens have weight, with the same logits in the same order in any vocabulary that holds
 * them. So a test can show once that no draw falls near the edge of a token's share.
 */
final class Trial {
  private static final int WEIGHTY = 2048;
  private static final float WEIGHTLESS = -80;

  /** Each way through the tuned kernels. */
  static final List<SamplingParams> DRAWS =
      List.of(
          SamplingParams.GREEDY,
          new SamplingParams(1, 0, 1, 0.37),
          new SamplingParams(1.5f, 0, 1, 0.999),
          new SamplingParams(1.5f, 50, 1, 0.61),
          new SamplingParams(0.8f, 50, 0.9f, 0.83),
          new SamplingParams(2, 1500, 1, 0.52),
          new SamplingParams(1, 0, 0.95f, 0.29),
          new SamplingParams(1.2f, 0, 0.5f, 0.74),
          new SamplingParams(1.1f, 0, 1, 0.1f, 0.45),
          new SamplingParams(0.9f, 200, 0.9f, 0.2f, 0.67));

  private Trial() {}

  static Rows rows(int vocabulary) {
    Random random = new Random(1);
    return new Rows(
        DRAWS.stream().map(draw -> new Row(logits(vocabulary, random.nextLong()), draw)).toList());
  }

  /** Sixteenths give many ties, and the cap gives some at the top. */
  private static float[] logits(int vocabulary, long seed) {
    Random random = new Random(seed);
    float[] logits = new float[vocabulary];
    Arrays.fill(logits, WEIGHTLESS);
    int weighty = Math.min(WEIGHTY, vocabulary);
    for (long i = 1; i <= weighty; i++) {
      float logit = Math.min(Math.round(random.nextGaussian() * 24) / 16f, 4);
      logits[(int) (i * vocabulary / weighty) - 1] = logit;
    }
    return logits;
  }
}
