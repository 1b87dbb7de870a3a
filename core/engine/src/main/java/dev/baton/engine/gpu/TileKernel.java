package dev.baton.engine.gpu;

import dev.baton.device.Grid;
import dev.baton.device.Kernel;
import dev.baton.device.Stream;
import dev.baton.engine.gpu.AttentionKernels.Operands;
import dev.baton.engine.gpu.Structs.Array;

/** Attends for the tiles of one kind. */
interface TileKernel {
  void queue(Stream stream, Array tiles, Operands at);

  /** Of a kernel that takes a group of threads for each tile and KV head. */
  static TileKernel of(Kernel kernel, AttentionShape shape) {
    Kernel overlapping = kernel.overlapping();
    return (stream, tiles, at) ->
        overlapping.launch(
            stream,
            new Grid(tiles.length() * shape.kvHeads(), 1, AttentionTuning.THREADS),
            tiles.address(),
            at.tables(),
            at.qkv(),
            at.kv(),
            at.scale(),
            at.output(),
            at.partials());
  }
}
