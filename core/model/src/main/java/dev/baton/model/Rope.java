package dev.baton.model;

/**
 * Rotary position embedding. Element i of a head pairs with element i + headDim / 2.
 *
 * <p>The arithmetic follows transformers' single-precision steps, because a rounding difference in
 * a frequency is multiplied by the position.
 */
public sealed interface Rope {
  /** Radians per position for each of the headDim / 2 pairs, with any scaling applied. */
  float[] inverseFrequencies(int headDim);

  /** Multiplies every cosine and sine. */
  default float attentionFactor() {
    return 1;
  }

  /** Equal for equal settings, however the file spelled them. */
  String describe();

  /** For a model without position embeddings: nothing turns. */
  record None() implements Rope {
    @Override
    public float[] inverseFrequencies(int headDim) {
      return new float[headDim / 2];
    }

    @Override
    public String describe() {
      return "none";
    }
  }

  record Default(double theta) implements Rope {
    @Override
    public float[] inverseFrequencies(int headDim) {
      float[] frequencies = new float[headDim / 2];
      for (int i = 0; i < frequencies.length; i++) {
        frequencies[i] = 1 / period(theta, i, headDim);
      }
      return frequencies;
    }

    @Override
    public String describe() {
      return "default theta=" + theta;
    }
  }

  record Linear(double theta, double factor) implements Rope {
    @Override
    public float[] inverseFrequencies(int headDim) {
      float[] frequencies = new Default(theta).inverseFrequencies(headDim);
      for (int i = 0; i < frequencies.length; i++) {
        frequencies[i] /= (float) factor;
      }
      return frequencies;
    }

    @Override
    public String describe() {
      return "linear theta=" + theta + " factor=" + factor;
    }
  }

  record Llama3(double theta, double factor, double low, double high, int originalPositions)
      implements Rope {
    @Override
    public float[] inverseFrequencies(int headDim) {
      float[] frequencies = new Default(theta).inverseFrequencies(headDim);
      for (int i = 0; i < frequencies.length; i++) {
        float frequency = frequencies[i];
        float wavelength = 1 / frequency * (float) (2 * Math.PI);
        if (wavelength > originalPositions / low) {
          frequencies[i] = frequency / (float) factor;
        } else if (wavelength >= originalPositions / high) {
          float kept = (1 / wavelength * originalPositions - (float) low) / (float) (high - low);
          frequencies[i] = (1 - kept) * frequency / (float) factor + kept * frequency;
        }
      }
      return frequencies;
    }

    @Override
    public String describe() {
      return "llama3 theta=%s factor=%s low=%s high=%s original=%s"
          .formatted(theta, factor, low, high, originalPositions);
    }
  }

  record Yarn(
      double theta,
      double factor,
      int originalPositions,
      double betaFast,
      double betaSlow,
      boolean truncate,
      float attentionFactor)
      implements Rope {
    @Override
    public float[] inverseFrequencies(int headDim) {
      double first = pairTurning(betaFast, headDim);
      double last = pairTurning(betaSlow, headDim);
      first = Math.max(truncate ? Math.floor(first) : first, 0);
      last = Math.min(truncate ? Math.ceil(last) : last, headDim - 1);
      float width = first == last ? 0.001f : (float) (last - first);
      float[] frequencies = new float[headDim / 2];
      for (int i = 0; i < frequencies.length; i++) {
        float period = period(theta, i, headDim);
        float kept = 1 - Math.clamp((i - (float) first) / width, 0f, 1f);
        frequencies[i] = 1 / ((float) factor * period) * (1 - kept) + 1 / period * kept;
      }
      return frequencies;
    }

    /** The pair that turns so many times over the original context. */
    private double pairTurning(double turns, int headDim) {
      return headDim
          * StrictMath.log(originalPositions / (turns * 2 * Math.PI))
          / (2 * StrictMath.log(theta));
    }

    @Override
    public String describe() {
      return "yarn theta=%s factor=%s original=%s fast=%s slow=%s truncate=%s attention=%s"
          .formatted(
              theta, factor, originalPositions, betaFast, betaSlow, truncate, attentionFactor);
    }
  }

  /** Positions per radian. StrictMath, so that every node gets the same bits. */
  private static float period(double theta, int pair, int headDim) {
    return (float) StrictMath.pow((float) theta, 2f * pair / headDim);
  }
}
