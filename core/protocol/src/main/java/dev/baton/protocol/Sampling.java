package dev.baton.protocol;

import static java.util.Objects.requireNonNull;

/**
 * How tokens are picked. A draw depends only on the seed, the choice and the token's position.
 *
 * @param temperature 0 picks the likeliest token
 * @param topK 0 keeps every token
 * @param topP 1 keeps every token
 * @param adjustments made to the logits first; all but {@code minP} matter at temperature 0 too
 */
public record Sampling(
    float temperature, int topK, float topP, long seed, int choice, Adjustments adjustments) {
  public static final Sampling GREEDY = new Sampling(0, 0, 1, 0, 0);

  public Sampling {
    requireNonNull(adjustments, "adjustments");
    if (!(temperature >= 0 && Float.isFinite(temperature))) {
      throw new IllegalArgumentException("temperature must be finite and not negative");
    }
    if (topK < 0) {
      throw new IllegalArgumentException("topK must not be negative");
    }
    if (!(topP > 0 && topP <= 1)) {
      throw new IllegalArgumentException("topP must be above 0 and at most 1");
    }
  }

  /** From the model's logits as they are. */
  public Sampling(float temperature, int topK, float topP, long seed, int choice) {
    this(temperature, topK, topP, seed, choice, Adjustments.NONE);
  }
}
