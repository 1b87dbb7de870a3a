package dev.baton.engine.gpu;

import dev.baton.device.Buffer;
import dev.baton.device.Gpu;
import dev.baton.device.Stream;
import dev.baton.engine.gpu.AttentionPlanner.Run;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;

/**
 * One layer's attention over given queries and KV, with no model around it.
 *
 * @param qkv the fused projection's output, for every token of the batch
 * @param blocks one layer of each block of the pool
 * @param table the block that stands at each place in a sequence
 */
record MadeUpAttention(
    AttentionShape shape, MemorySegment qkv, List<MemorySegment> blocks, int[] table) {

  /** The output of all tokens, with zeros for those that the plan leaves out. */
  float[] run(Gpu gpu, AttentionKernels kernels, AttentionPlan plan) {
    long planBytes = plan.bytes() + (long) table.length * Integer.BYTES;
    long blockBytes = shape.layers() * shape.layerBytes();
    long outputBytes = (long) tokens() * shape.queryWidth() * Short.BYTES;
    Slab slab = new Slab();
    Slab.Span structSpan = slab.reserve(planBytes);
    Slab.Span queries = slab.reserve(qkv.byteSize());
    Slab.Span pool = slab.reserve((blocks.size() - 1) * blockBytes + shape.layerBytes());
    Slab.Span partials = slab.reserve(plan.partials() * shape.partialBytes());
    Slab.Span output = slab.reserve(outputBytes);
    try (Buffer memory = slab.allocate(gpu);
        Stream stream = gpu.newStream();
        Arena arena = Arena.ofConfined()) {
      Structs structs = new Structs(arena.allocate(planBytes, Long.BYTES), structSpan);
      AttentionKernels.Work work = plan.write(structs);
      long tables =
          structs.array(table.length, out -> Arrays.stream(table).forEach(out::putInt)).address();
      MemorySegment result = arena.allocate(outputBytes, Short.BYTES);
      structs.upload(stream);
      stream.upload(qkv, memory, queries.offset());
      for (int block = 0; block < blocks.size(); block++) {
        stream.upload(blocks.get(block), memory, pool.offset() + block * blockBytes);
      }
      stream.upload(result, memory, output.offset());
      kernels.queue(
          stream,
          work,
          new AttentionKernels.Operands(
              tables,
              queries.address(),
              pool.address(),
              scale(),
              output.address(),
              partials.address()));
      stream.download(memory, output.offset(), result);
      stream.synchronize();
      return new Noise(shape.precision()).widen(result);
    }
  }

  /** The greatest difference between the output and the host's, or NaN if it has one. */
  double error(List<Run> runs, float[] output) {
    Noise noise = new Noise(shape.precision());
    float[][] kv = blocks.stream().map(noise::widen).toArray(float[][]::new);
    HostAttention host =
        new HostAttention(shape, noise.widen(qkv), kv, place -> table[place], scale());
    return runs.stream().mapToDouble(run -> host.distance(run, output)).max().orElseThrow();
  }

  private int tokens() {
    return (int) (qkv.byteSize() / shape.qkvBytes());
  }

  /** Scores spread this far give a few keys most of the weight, so no mistake averages out. */
  private float scale() {
    return (float) (8 / Math.sqrt(shape.headDim()));
  }
}
