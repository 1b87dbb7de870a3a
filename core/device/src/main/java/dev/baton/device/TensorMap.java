package dev.baton.device;

/**
 * A kernel's argument that describes 16-bit values to Hopper's copy engine (TMA). The kernel takes
 * it as a {@code __grid_constant__} struct of 128 bytes. A box arrives with rows of 128 bytes that
 * are swizzled as warp-group products want them, and with zeros beyond the extents.
 *
 * @param extents in elements, from the innermost dimension on, as is {@code box}
 * @param strideBytes of each dimension but the innermost, which is dense
 */
public record TensorMap(long address, long[] extents, long[] strideBytes, int[] box) {
  public TensorMap {
    if (box.length != extents.length || strideBytes.length != extents.length - 1) {
      throw new IllegalArgumentException("a tensor map's arrays differ in rank");
    }
  }
}
