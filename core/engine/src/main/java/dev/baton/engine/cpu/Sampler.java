package dev.baton.engine.cpu;

import static dev.baton.engine.cpu.Lanes.FLOATS;
import static dev.baton.engine.cpu.Lanes.LANES;
import static dev.baton.engine.cpu.Raw.MEMORY;
import static dev.baton.engine.cpu.Raw.ORDER;
import static jdk.incubator.vector.VectorOperators.GE;

import dev.baton.engine.backend.SamplingParams;
import java.util.Arrays;
import jdk.incubator.vector.FloatVector;

/**
 * Draws a token by its {@link SamplingParams}, in a few passes over the vocabulary. One thread uses
 * it.
 */
final class Sampler {
  /** Weights lie in [0, 1], where floats order as their bits do and need three such digits. */
  private static final int DIGIT_BITS = 10;

  /** A run is read twice, so it must stay in the first-level cache. */
  private static final int LONGEST_RUN = 1024;

  private final int size;
  private final long weights;
  private final double[] buckets = new double[1 << DIGIT_BITS];

  /** {@code weights} is room for {@code size} floats, padded to whole vectors. */
  Sampler(int size, long weights) {
    this.size = size;
    this.weights = weights;
  }

  /** {@code logits} is padded to whole vectors, and this overwrites the padding. */
  int pick(long logits, SamplingParams draw) {
    int padded = Lanes.padded(size);
    Raw.fill(logits, size, padded, Float.NEGATIVE_INFINITY);
    float greatest = RowMath.max(logits, padded);
    if (draw.temperature() == 0) {
      return indexOf(logits, greatest);
    }
    RowMath.exp(logits, greatest, draw.temperature(), weights, padded);
    float floor = Math.max(draw.minP(), Float.MIN_VALUE); // masked tokens weigh 0
    if (draw.topK() > 0 && draw.topK() < size) {
      floor = cut(draw.topK(), Measure.COUNT, floor);
    }
    if (draw.topP() < 1) {
      floor = cut(draw.topP() * total(floor), Measure.WEIGHT, floor);
    }
    double target = draw.uniform() * total(floor);
    double running = 0;
    for (int from = runStart(0, floor), to; from < size; from = runStart(to, floor)) {
      to = runEnd(from, floor);
      double after = add(running, from, to, floor);
      for (int id = from; id < to && after > target; id++) {
        running = add(running, id, id + 1, floor);
        if (running > target) {
          return id;
        }
      }
      running = after;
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
    for (int from = runStart(0, floor), to; from < size; from = runStart(to, floor)) {
      to = runEnd(from, floor);
      total = add(total, from, to, floor);
    }
    return total;
  }

  /** A method of its own, so that the JIT keeps the sum in a register. */
  private double add(double before, int from, int to, float floor) {
    double sum = before;
    for (int id = from; id < to; id++) {
      float weight = Raw.get(weights, id);
      if (weight >= floor) {
        sum += weight;
      }
    }
    return sum;
  }

  /**
   * Passes visit only runs of vectors in which some weight reaches the floor. After a mask or a cut
   * those are few.
   */
  private int runStart(int from, float floor) {
    int id = from;
    while (id < size && !anyReaches(id, floor)) {
      id += LANES;
    }
    return id;
  }

  private int runEnd(int start, float floor) {
    int id = start + LANES;
    int limit = Math.min(size, start + LONGEST_RUN);
    while (id < limit && anyReaches(id, floor)) {
      id += LANES;
    }
    return id;
  }

  private boolean anyReaches(int id, float floor) {
    return FloatVector.fromMemorySegment(FLOATS, MEMORY, weights + 4L * id, ORDER)
        .compare(GE, floor)
        .anyTrue();
  }

  private enum Measure {
    COUNT,
    WEIGHT
  }

  /**
   * The greatest weight, from {@code floor} up, such that the tokens at least as heavy reach {@code
   * goal}: a radix select.
   */
  private float cut(double goal, Measure measure, float floor) {
    int prefix = 0;
    double above = 0;
    for (int shift = 2 * DIGIT_BITS; shift >= 0; shift -= DIGIT_BITS) {
      tally(
          prefix,
          shift,
          measure,
          Math.max(floor, Float.intBitsToFloat(prefix << (shift + DIGIT_BITS))));
      int digit = buckets.length - 1;
      while (digit > 0 && (buckets[digit] == 0 || above + buckets[digit] < goal)) {
        above += buckets[digit--];
      }
      prefix = (prefix << DIGIT_BITS) | digit;
    }
    return Math.max(floor, Float.intBitsToFloat(prefix));
  }

  private void tally(int prefix, int shift, Measure measure, float floor) {
    Arrays.fill(buckets, 0);
    for (int from = runStart(0, floor), to; from < size; from = runStart(to, floor)) {
      to = runEnd(from, floor);
      for (int id = from; id < to; id++) {
        float weight = Raw.get(weights, id);
        int digits = Float.floatToRawIntBits(weight) >>> shift;
        if (digits >>> DIGIT_BITS == prefix && weight >= floor) {
          buckets[digits & (buckets.length - 1)] += measure == Measure.COUNT ? 1 : weight;
        }
      }
    }
  }
}
