package dev.baton.model.block;

import dev.baton.model.Tensor;

/**
 * Chooses each row's experts: a softmax in f32 over all of them, and then the {@code topK}
 * greatest, the lowest id first among equals.
 *
 * @param weight one row for each expert
 * @param renormalize whether the chosen weights are then divided by their sum
 */
public record Router(Tensor weight, int topK, boolean renormalize) {}
