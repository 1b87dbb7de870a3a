package dev.baton.engine.cpu;

import dev.baton.engine.backend.Draw;
import java.util.Arrays;

/** Carries out a {@link Draw} in a few passes over the vocabulary. One thread uses it. */
final class Sampler {
  /** Weights lie in [0, 1], where floats order as their bits do and need three such digits. */
  private static final int DIGIT_BITS = 10;

  private final int size;
  private final long weights;
  private final double[] buckets = new double[1 << DIGIT_BITS];

  /** {@code weights} is room for {@code size} floats, padded to whole vectors. */
  Sampler(int size, long weights) {
    this.size = size;
    this.weights = weights;
  }

  /** {@code logits} is padded to whole vectors, and this overwrites the padding. */
  int pick(long logits, Draw draw) {
    int padded = Lanes.padded(size);
    Raw.fill(logits, size, padded, Float.NEGATIVE_INFINITY);
    float greatest = RowMath.max(logits, padded);
    if (draw.temperature() == 0) {
      return indexOf(logits, greatest);
    }
    RowMath.exp(logits, greatest, draw.temperature(), weights, padded);
    float floor = 0;
    if (draw.topK() > 0 && draw.topK() < size) {
      floor = cut(draw.topK(), Measure.COUNT);
    }
    if (draw.topP() < 1) {
      floor = Math.max(floor, cut(draw.topP() * total(floor), Measure.WEIGHT));
    }
    double target = draw.uniform() * total(floor);
    double running = 0;
    for (int id = 0; id < size; id++) {
      float weight = Raw.get(weights, id);
      if (weight >= floor && (running += weight) > target) {
        return id;
      }
    }
    return indexOf(logits, greatest); // only logits that are not finite come here
  }

  private int indexOf(long logits, float value) {
    for (int id = 0; id < size; id++) {
      if (Raw.get(logits, id) == value) {
        return id;
      }
    }
    return 0;
  }

  private double total(float floor) {
    double total = 0;
    for (int id = 0; id < size; id++) {
      float weight = Raw.get(weights, id);
      if (weight >= floor) {
        total += weight;
      }
    }
    return total;
  }

  private enum Measure {
    COUNT,
    WEIGHT
  }

  /**
   * The greatest weight such that the tokens at least as heavy reach {@code goal}: a radix select.
   */
  private float cut(double goal, Measure measure) {
    int prefix = 0;
    double above = 0;
    for (int shift = 2 * DIGIT_BITS; shift >= 0; shift -= DIGIT_BITS) {
      tally(prefix, shift, measure);
      int digit = buckets.length - 1;
      while (digit > 0 && (buckets[digit] == 0 || above + buckets[digit] < goal)) {
        above += buckets[digit--];
      }
      prefix = (prefix << DIGIT_BITS) | digit;
    }
    return Float.intBitsToFloat(prefix);
  }

  private void tally(int prefix, int shift, Measure measure) {
    Arrays.fill(buckets, 0);
    for (int id = 0; id < size; id++) {
      float weight = Raw.get(weights, id);
      int digits = Float.floatToRawIntBits(weight) >>> shift;
      if (digits >>> DIGIT_BITS == prefix) {
        buckets[digits & (buckets.length - 1)] += measure == Measure.COUNT ? 1 : weight;
      }
    }
  }
}
