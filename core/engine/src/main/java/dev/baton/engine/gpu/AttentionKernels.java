package dev.baton.engine.gpu;

import dev.baton.device.Grid;
import dev.baton.device.Kernel;
import dev.baton.device.Program;
import dev.baton.device.Stream;
import dev.baton.engine.gpu.Slab.Span;
import dev.baton.engine.gpu.Structs.Array;
import dev.baton.engine.gpu.Tile.Kind;
import java.util.Map;

/** The kernels that write and read a cache, the latter by the kind of tile that each takes. */
record AttentionKernels(
    AttentionShape shape,
    AttentionTuning tuning,
    Kernel rope,
    TileKernel token,
    TileKernel prompt,
    Kernel merge) {
  private static final int WAVEFRONT = 64;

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

  /** What is done to each query and key head before attention. */
  record Rotation(GpuNorm queryNorm, GpuNorm keyNorm, Span frequencies, float amplitude) {}

  static AttentionKernels of(AttentionShape shape, Program program, boolean tuned) {
    return new AttentionKernels(
        shape,
        tuned ? AttentionTuning.AMPERE : AttentionTuning.PORTABLE,
        new RowKernel(program.kernel("rotate_and_store")),
        TileKernel.of(program.kernel(tuned ? "attend_token" : "attend"), shape),
        TileKernel.of(program.kernel("attend"), shape),
        program.kernel("merge_segments").overlappingBesideSharedMemory());
  }

  AttentionKernels onHopper(Program program, int processors) {
    return new AttentionKernels(
        shape,
        AttentionTuning.HOPPER,
        rope,
        HopperAttention.of(program, shape, Kind.TOKEN, processors),
        HopperAttention.of(program, shape, Kind.PROMPT, processors),
        merge);
  }

  AttentionPlanner planner(int processors) {
    return new AttentionPlanner(shape, processors, tuning);
  }

  /** {@code blocks} is the address of each row's block, and {@code kv} is as in the operands. */
  void rotateAndStore(Stream stream, Array tokens, long blocks, GpuRows qkv, Rotation by, long kv) {
    int lanes = shape.qkvHeads() * AttentionShape.HEAD_LANES;
    int groups = Math.ceilDiv(lanes, AttentionShape.MAX_ROPE_THREADS);
    rope.launch(
        stream,
        new Grid(tokens.length(), groups, Math.ceilDiv(lanes, groups * WAVEFRONT) * WAVEFRONT),
        tokens.address(),
        blocks,
        qkv.span().address(),
        Span.addressOf(qkv.bias()),
        by.queryNorm().address(),
        by.queryNorm().epsilon(),
        by.keyNorm().address(),
        by.keyNorm().epsilon(),
        by.frequencies().address(),
        by.amplitude(),
        kv);
  }

  void queue(Stream stream, Work work, Operands at) {
    work.tiles()
        .forEach((kind, tiles) -> {
          if (tiles.length() > 0) {
            (kind == Kind.TOKEN ? token : prompt).queue(stream, tiles, at);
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
}
