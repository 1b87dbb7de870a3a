package dev.baton.engine.gpu;

import dev.baton.engine.gpu.Tile.Kind;

/**
 * A set of attention kernels. Within one set a row gets the same bits however it is tiled, so a
 * node never mixes two.
 */
enum AttentionTuning {
  /** For any GPU. One kernel takes both kinds of tile. */
  PORTABLE,
  /** For the tensor cores of any NVIDIA card from Ampere on. */
  AMPERE,
  /** For Hopper's warp-group products and copy engine. */
  HOPPER;

  /** In a group of the portable kernel and of Ampere's. */
  static final int THREADS = 128;

  /** The rows that four warps take. */
  static final int TILE_ROWS = 64;

  /** No tile is made smaller. */
  static final int WARP_ROWS = 16;

  /** Of a whole tile. Heads of 64 leave registers for a third warp group. */
  int rows(AttentionShape shape, Kind kind) {
    if (kind == Kind.TOKEN) {
      return this == AMPERE ? WARP_ROWS : TILE_ROWS;
    }
    return this == HOPPER ? (shape.headDim() == 64 ? 3 : 2) * TILE_ROWS : TILE_ROWS;
  }

  /** A step's keys and values must fit 48 KiB of shared memory, except on Hopper. */
  int stepKeys(AttentionShape shape) {
    return (shape.headDim() <= 128 ? 64 : 32) * (this == HOPPER ? 2 : 1);
  }

  /**
   * One of Hopper's groups for each multiprocessor finishes a short context soonest. Over a long
   * one it takes two to keep the memory busy.
   */
  int sharesPerPart(Kind kind, long shareKeys) {
    return this == HOPPER && kind == Kind.TOKEN && shareKeys < Segments.LONG ? 2 : 1;
  }

  /** The faster one group of threads is, the less it pays to split its tile. */
  int maxSharesUnsplit() {
    return switch (this) {
      case PORTABLE -> 1;
      case AMPERE -> 2;
      case HOPPER -> 3;
    };
  }
}
