package dev.baton.model.block;

import dev.baton.model.Tensor;
import org.jspecify.annotations.Nullable;

/** An affine map whose weight has one row for each output. */
public record Linear(Tensor weight, @Nullable Tensor bias) {
  public Linear(Tensor weight) {
    this(weight, null);
  }
}
