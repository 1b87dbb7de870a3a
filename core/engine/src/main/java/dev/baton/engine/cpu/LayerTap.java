package dev.baton.engine.cpu;

/** Sees the residual stream of a pass as it enters each layer, on the pass's own thread. */
interface LayerTap {
  LayerTap NONE = (_, _, _, _) -> {};

  /**
   * Is told of one round.
   *
   * @param layer counted through the whole model
   * @param residual its first {@code rows} rows, which hold only during the call
   * @param firstRow how many positions of the pass came before these
   */
  void before(int layer, Matrix residual, int rows, int firstRow);
}
