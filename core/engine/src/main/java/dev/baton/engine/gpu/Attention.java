package dev.baton.engine.gpu;

import dev.baton.device.Grid;
import dev.baton.device.Kernel;
import dev.baton.device.Program;
import dev.baton.device.Stream;
import dev.baton.engine.gpu.Structs.Array;
import dev.baton.engine.gpu.Tile.Kind;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** The attention kernels that a GPU has, by the kind of tile that each takes. */
record Attention(Shape shape, Map<Kind, Kernel> kernels, Kernel merge) {
  private static final int THREADS = Shape.TILE_ROWS / 16 * Shape.WARP;

  /**
   * A plan on the GPU.
   *
   * @param splitRows no tile that was split has more
   */
  record Work(Map<Kind, Array> tiles, Array splits, int splitRows) {}

  /**
   * Addresses on the GPU.
   *
   * @param kv of the layer within the pool's first block
   * @param scale turns a product of query and key into a score in base 2
   */
  record Operands(long tables, long qkv, long kv, float scale, long output, long partials) {}

  static Attention of(Shape shape, Program program, boolean tuned) {
    Attention general =
        new Attention(
            shape, Map.of(Kind.GENERAL, program.kernel("attend")), program.kernel("merge_parts"));
    return tuned && shape.suitsTokenKernel()
        ? general.with(Kind.TOKEN, program.kernel("attend_token"))
        : general;
  }

  Attention withWide(Program hopper) {
    return with(Kind.WIDE, hopper.kernel("attend_wide", Shape.WIDE_SHARED_BYTES));
  }

  Set<Kind> kinds() {
    return kernels.keySet();
  }

  void queue(Stream stream, Work work, Operands at) {
    work.tiles()
        .forEach((kind, tiles) -> {
          if (tiles.length() > 0) {
            int threads = kind == Kind.WIDE ? Shape.WIDE_THREADS : THREADS;
            Objects.requireNonNull(kernels.get(kind))
                .launch(
                    stream,
                    new Grid(tiles.length() * shape.kvHeads(), 1, threads),
                    tiles.address(),
                    at.tables(),
                    at.qkv(),
                    at.kv(),
                    at.scale(),
                    at.output(),
                    at.partials());
          }
        });
    if (work.splits().length() > 0) {
      merge.launch(
          stream,
          new Grid(work.splits().length() * shape.kvHeads(), work.splitRows(), shape.headDim()),
          work.splits().address(),
          at.partials(),
          at.output());
    }
  }

  private Attention with(Kind kind, Kernel kernel) {
    Map<Kind, Kernel> more = new EnumMap<>(kernels);
    more.put(kind, kernel);
    return new Attention(shape, more, merge);
  }
}
