package dev.baton.engine.cpu;

import dev.baton.model.Rope;

/** The rotary position embedding of a round's rows, worked out once for all layers and heads. */
final class Rotary {
  /** The first term left out is below 2e-12. */
  private static final int GREATEST_POWER = 22;

  private final float[] frequencies;
  private final float factor;
  private final float[][] cosines;
  private final float[][] sines;

  Rotary(Rope rope, int headDim) {
    frequencies = rope.inverseFrequencies(headDim);
    factor = rope.attentionFactor();
    cosines = new float[Round.MAX_ROWS][frequencies.length];
    sines = new float[Round.MAX_ROWS][frequencies.length];
  }

  /** The angle is rounded to a float as in transformers. */
  void place(int row, int position) {
    for (int i = 0; i < frequencies.length; i++) {
      float angle = position * frequencies[i];
      double turned = angle - Math.TAU * Math.rint(angle / Math.TAU);
      cosines[row][i] = (float) series(turned, 0) * factor;
      sines[row][i] = (float) (turned * series(turned, 1)) * factor;
    }
  }

  /**
   * Taylor's series within half a turn: cos x for parity 0, and sin x / x for parity 1. Math's
   * results vary with the JIT tier, and StrictMath allocates.
   */
  private static double series(double x, int parity) {
    double sum = 1;
    for (int power = GREATEST_POWER + parity; power > 1; power -= 2) {
      sum = 1 - sum * (x * x / (power * (power - 1)));
    }
    return sum;
  }

  void rotate(int row, long head) {
    float[] cos = cosines[row];
    float[] sin = sines[row];
    int half = cos.length;
    for (int i = 0; i < half; i++) {
      float first = Raw.get(head, i);
      float second = Raw.get(head, half + i);
      Raw.set(head, i, first * cos[i] - second * sin[i]);
      Raw.set(head, half + i, second * cos[i] + first * sin[i]);
    }
  }
}
