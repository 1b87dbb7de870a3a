package dev.baton.engine.gpu;

import dev.baton.device.Grid;
import dev.baton.device.Kernel;
import dev.baton.device.Program;
import dev.baton.device.Stream;
import dev.baton.device.TensorMap;
import dev.baton.engine.gpu.AttentionKernels.Operands;
import dev.baton.engine.gpu.Structs.Array;
import dev.baton.engine.gpu.Tile.Kind;

/**
 * Launches a kernel of attention/hopper.cu.
 *
 * @param maxGroups if there are more tiles, a group takes several in turn
 */
record HopperAttention(AttentionShape shape, Kernel kernel, int threads, int maxGroups)
    implements TileKernel {
  /** The extent of the pool's map in which a box is cut off. */
  static final int MAP_ROWS = 1 << 30;

  private static final int MAX_MAP_EXTENT = 0x7fff0000;
  private static final int WARP_GROUP = 128;

  /** The copy engine cannot leave out the start of a block, which a first position would need. */
  static boolean suits(AttentionShape shape) {
    int headDim = shape.headDim();
    return (headDim == 64 || headDim == 128 || headDim == 256) && shape.firstPosition() == 0;
  }

  /** A prompt's group has a multiprocessor to itself. Two of a token's share one, if they can. */
  static int sharedBytes(AttentionShape shape, Kind kind) {
    return (kind == Kind.PROMPT ? 226 : shape.headDim() == 256 ? 162 : 98) << 10;
  }

  static TileKernel of(Program program, AttentionShape shape, Kind kind, int processors) {
    boolean token = kind == Kind.TOKEN;
    int consumers = AttentionTuning.HOPPER.rows(shape, kind) / AttentionTuning.TILE_ROWS;
    return new HopperAttention(
        shape,
        program.kernel(token ? "attend_token" : "attend", sharedBytes(shape, kind)).overlapping(),
        (1 + consumers) * WARP_GROUP,
        token ? AttentionPlanner.GROUPS_PER_PROCESSOR * processors : Integer.MAX_VALUE);
  }

  @Override
  public void queue(Stream stream, Array tiles, Operands at) {
    kernel.launch(
        stream,
        new Grid(Math.min(tiles.length() * shape.kvHeads(), maxGroups), 1, threads),
        tiles.address(),
        at.tables(),
        at.qkv(),
        poolMap(at.kv()),
        at.scale(),
        at.output(),
        at.partials(),
        tiles.length());
  }

  /**
   * The box at (column, MAP_ROWS - n, end, MAP_ROWS) has the n rows before row {@code end}, and
   * then zeros. The last dimension only takes MAP_ROWS rows off the address, modulo 2 to the 64th.
   * Triton describes ragged tensors in this way.
   */
  private TensorMap poolMap(long layer) {
    long rowBytes = (long) shape.headDim() * Short.BYTES;
    int run = Math.min(shape.blockSize(), AttentionTuning.HOPPER.stepKeys(shape));
    return new TensorMap(
        layer,
        new long[] {shape.headDim(), MAP_ROWS, MAX_MAP_EXTENT, MAX_MAP_EXTENT},
        new long[] {rowBytes, rowBytes, (1L << 35) - rowBytes},
        new int[] {64, run, 1, 1});
  }
}
