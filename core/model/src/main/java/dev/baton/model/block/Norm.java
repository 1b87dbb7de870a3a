package dev.baton.model.block;

import dev.baton.model.Tensor;

/** An RMS norm that multiplies by {@code (offset + weight) * scale}. */
public record Norm(Tensor weight, float epsilon, float offset, float scale) implements Input {
  public Norm(Tensor weight, float epsilon) {
    this(weight, epsilon, 0, 1);
  }

  @Override
  public <R> R read(Operators<R> ops) {
    return ops.norm(this);
  }

  public Norm times(float factor) {
    return new Norm(weight, epsilon, offset, scale * factor);
  }

  /** What each normalized element is multiplied by. It reads the tensor. */
  public float[] factors() {
    float[] factors = weight.toFloats();
    for (int i = 0; i < factors.length; i++) {
      factors[i] = (offset + factors[i]) * scale;
    }
    return factors;
  }
}
