package dev.baton.engine.gpu;

import dev.baton.device.TensorMap;

/**
 * A 16-bit matrix of {@code parts} times so many rows, as panel_map.cu reads it.
 *
 * @param terms in a row: a multiple of {@link #PANEL_TERMS}
 */
public record PanelMap(long address, int parts, int rows, int terms) {
  static final int PANEL_TERMS = 64;
  static final int PANEL_ROW_BYTES = PANEL_TERMS * Short.BYTES;

  /** The kernel's argument, for copies of so many panels and so many rows of all parts together. */
  public TensorMap inBoxes(int boxRows, int boxPanels) {
    long rowBytes = (long) terms * Short.BYTES;
    return new TensorMap(
        address,
        new long[] {PANEL_TERMS, rows, parts, terms / PANEL_TERMS},
        new long[] {rowBytes, rows * rowBytes, PANEL_ROW_BYTES},
        new int[] {PANEL_TERMS, boxRows / parts, parts, boxPanels});
  }
}
