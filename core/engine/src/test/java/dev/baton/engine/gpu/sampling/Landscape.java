package dev.baton.engine.gpu.sampling;

import java.util.Random;

/** The shapes of logits that a sampler meets, and some that strain it. */
enum Landscape {
  /** A model with random weights: top-p keeps most of the row. */
  FLAT,
  /** A trained model: a few likely tokens, most with low ids. */
  PEAKED,
  TIED,
  EQUAL,
  /** Floats that are next to each other, so that a cut needs every bit. */
  ADJACENT,
  /** Both zeros, which tie, between two other values. */
  ZEROS,
  /** A grammar that allows fewer tokens than most top-ks keep. */
  MASKED,
  /** The greatest logits are all in the last run. */
  RISING,
  VAST;

  float[] logits(int vocabulary, Random random) {
    float[] logits = new float[vocabulary];
    for (int id = 0; id < vocabulary; id++) {
      float normal = (float) random.nextGaussian();
      logits[id] =
          switch (this) {
            case FLAT -> normal;
            case PEAKED -> 2 * normal + (random.nextInt(id + 20) < 3 ? 14 : 0);
            case TIED -> Math.round(2 * normal);
            case EQUAL -> -3;
            case ADJACENT -> 9 + random.nextInt(vocabulary) * Math.ulp(9f);
            case ZEROS -> normal > 2 ? 1 : normal < 0 ? -1 : random.nextBoolean() ? 0f : -0f;
            case MASKED ->
                id == vocabulary / 2 || random.nextInt(vocabulary) < 9
                    ? normal
                    : Float.NEGATIVE_INFINITY;
            case RISING -> 20f * id / vocabulary - 30;
            case VAST -> normal * 1e37f;
          };
    }
    return logits;
  }
}
