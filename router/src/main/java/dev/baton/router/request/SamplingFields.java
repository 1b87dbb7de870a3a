package dev.baton.router.request;

import dev.baton.protocol.Adjustments;
import dev.baton.protocol.Sampling;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;

/** The fields of a request that say how tokens are picked. */
final class SamplingFields {
  /** Dividing logits by less could overflow, and would pick the likeliest token anyway. */
  private static final double MIN_TEMPERATURE = 1e-5;

  /** What clients of vLLM and llama.cpp send for "no seed". */
  private static final long NO_SEED = -1;

  private final Adjustments adjustments;
  private final double temperature;
  private final float topP;
  private final int topK;
  private final Optional<Long> seed;

  SamplingFields(Field body, int vocabularySize, SamplingDefaults defaults) {
    adjustments = AdjustmentFields.read(body, vocabularySize, defaults);
    temperature = defaults.field(body, "temperature").map(f -> f.number(0, 2)).orElse(1.0);
    topP = defaults.field(body, "top_p").map(f -> (float) f.number(0, 1)).orElse(1f);
    topK = defaults.field(body, "top_k").map(f -> f.integer(-1, Integer.MAX_VALUE)).orElse(0);
    seed = body.optional("seed").map(Field::wholeNumber).filter(given -> given != NO_SEED);
  }

  /** For the next prompt. Unless a seed is given each has its own, so that equal prompts differ. */
  Sampling next() {
    if (temperature < MIN_TEMPERATURE || topP == 0) {
      return new Sampling(0, 0, 1, 0, 0, adjustments);
    }
    long drawn = seed.orElseGet(ThreadLocalRandom.current()::nextLong);
    return new Sampling((float) temperature, Math.max(topK, 0), topP, drawn, 0, adjustments);
  }
}
