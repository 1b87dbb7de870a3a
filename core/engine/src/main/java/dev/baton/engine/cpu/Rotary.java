package dev.baton.engine.cpu;

import dev.baton.model.ModelConfig;

/** The rotary position embedding of a round's rows, worked out once for all layers and heads. */
final class Rotary {
  private final float[] frequencies;
  private final float factor;
  private final float[][] cosines;
  private final float[][] sines;

  Rotary(ModelConfig config) {
    frequencies = config.rope().inverseFrequencies(config.headDim());
    factor = config.rope().attentionFactor();
    cosines = new float[Round.MAX_ROWS][frequencies.length];
    sines = new float[Round.MAX_ROWS][frequencies.length];
  }

  /** The angle is rounded to a float as in transformers. Math's results vary with the JIT tier. */
  void place(int row, int position) {
    for (int i = 0; i < frequencies.length; i++) {
      float angle = position * frequencies[i];
      cosines[row][i] = (float) StrictMath.cos(angle) * factor;
      sines[row][i] = (float) StrictMath.sin(angle) * factor;
    }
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
