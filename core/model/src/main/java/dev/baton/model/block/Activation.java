package dev.baton.model.block;

/** The function on a gated MLP's gate. */
public enum Activation {
  SILU,
  /** GELU by its tanh approximation. */
  GELU_TANH
}
