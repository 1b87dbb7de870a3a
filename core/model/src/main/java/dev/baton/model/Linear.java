package dev.baton.model;

import org.jspecify.annotations.Nullable;

/** An affine map whose weight has one row for each output. */
public record Linear(Tensor weight, @Nullable Tensor bias) {}
