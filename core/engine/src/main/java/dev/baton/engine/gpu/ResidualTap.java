package dev.baton.engine.gpu;

import dev.baton.device.Stream;

/** Sees a pass's residual stream as it enters each layer. It may only queue, as a graph can. */
interface ResidualTap {
  ResidualTap NONE = (_, _, _, _) -> {};

  /** {@code residual} is the address of f32 rows, of which the last may be padding. */
  void before(int layer, Stream stream, long residual, int rows);
}
