package dev.baton.protocol;

/**
 * How tokens are picked. A draw depends only on the seed, the choice and the token's position.
 *
 * @param temperature 0 picks the likeliest token
 * @param topK 0 keeps every token
 * @param topP 1 keeps every token
 */
public record Sampling(float temperature, int topK, float topP, long seed, int choice) {
  public static final Sampling GREEDY = new Sampling(0, 0, 1, 0, 0);

  public Sampling {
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
}
