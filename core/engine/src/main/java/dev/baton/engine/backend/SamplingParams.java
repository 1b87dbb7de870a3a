package dev.baton.engine.backend;

import static dev.baton.model.RandomValues.mix;

import dev.baton.protocol.Sampling;

/**
 * How one token is picked from its logits.
 *
 * <p>At temperature 0 it is the lowest id with the greatest logit. Otherwise a token weighs {@code
 * exp((logit - greatest) / temperature)}. Min-p drops those that weigh less than {@code minP};
 * top-k keeps the k heaviest; top-p then keeps the fewest heaviest of those that hold {@code topP}
 * of their weight; both keep ties with the last one kept. The pick is the first kept id, in id
 * order, at which the running weight exceeds {@code uniform} times the kept total.
 *
 * @param topK 0 keeps every token
 * @param uniform in [0, 1)
 */
public record SamplingParams(float temperature, int topK, float topP, float minP, double uniform) {
  public static final SamplingParams GREEDY = new SamplingParams(0, 0, 1, 0);

  /** With no min-p. */
  public SamplingParams(float temperature, int topK, float topP, double uniform) {
    this(temperature, topK, topP, 0, uniform);
  }

  /** The draw for the token at {@code position}, the same on whichever node makes it. */
  public static SamplingParams at(int position, Sampling sampling) {
    long bits = mix(mix(mix(sampling.seed()) + sampling.choice()) + position);
    return new SamplingParams(
        sampling.temperature(),
        sampling.topK(),
        sampling.topP(),
        sampling.adjustments().minP(),
        (bits >>> 11) * 0x1p-53);
  }
}
