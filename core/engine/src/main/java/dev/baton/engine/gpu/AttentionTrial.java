package dev.baton.engine.gpu;

import dev.baton.device.Buffer;
import dev.baton.device.Gpu;
import dev.baton.device.Stream;
import dev.baton.engine.gpu.AttentionPlanner.Run;
import dev.baton.engine.gpu.Tile.Kind;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Attention over made-up queries and KV, to judge kernels by. It has cases for each kind of tile,
 * which the general kernel takes where there is no other. Keys alternate between two blocks. All
 * cases but one lie beyond the window, if there is one.
 */
final class AttentionTrial implements AutoCloseable {
  /** Values lie within 1, and the tuned kernels round their weights to bf16's 8 bits. */
  static final double TOLERANCE = 0.03;

  private static final int MAX_POSITIONS_PAST_WINDOW = 1024;
  private static final int PLAN_BYTES = 16 << 10;

  /** A run whose tiles may be split in two. */
  private record Case(Kind kind, Run run, boolean split) {}

  private final AttentionShape shape;
  private final int places;
  private final Noise noise;
  private final List<Case> cases = new ArrayList<>();
  private final MemorySegment queries;
  private final List<MemorySegment> blocks;
  private final Buffer memory;
  private final Stream stream;
  private final Slab.Span plan;
  private final Slab.Span qkv;
  private final Slab.Span pool;
  private final Slab.Span partials;
  private final Slab.Span output;
  private int tokens;

  /** The greatest difference between their outputs, or NaN if either has one. */
  static double distance(Gpu gpu, AttentionKernels judged, AttentionKernels twin) {
    try (AttentionTrial trial = new AttentionTrial(gpu, judged)) {
      float[] one = trial.run(judged);
      float[] other = trial.run(twin);
      return IntStream.range(0, one.length)
          .mapToDouble(i -> Math.abs(one[i] - other[i]))
          .max()
          .orElseThrow();
    }
  }

  /** The greatest difference between its output and the host's, or NaN if it has one. */
  static double error(Gpu gpu, AttentionKernels judged) {
    try (AttentionTrial trial = new AttentionTrial(gpu, judged)) {
      float[] actual = trial.run(judged);
      float[][] kv = trial.blocks.stream().map(trial.noise::widen).toArray(float[][]::new);
      HostAttention host =
          new HostAttention(
              judged.shape(),
              trial.noise.widen(trial.queries),
              kv,
              AttentionTrial::blockAt,
              trial.scale());
      return trial.cases.stream()
          .mapToDouble(it -> host.distance(it.run(), actual))
          .max()
          .orElseThrow();
    }
  }

  private AttentionTrial(Gpu gpu, AttentionKernels judged) {
    shape = judged.shape();
    int window = shape.cache().window().orElse(0);
    places = Math.ceilDiv(window + MAX_POSITIONS_PAST_WINDOW, shape.blockSize());
    addCase(Kind.GENERAL, window + 100, AttentionShape.TILE_ROWS, false);
    addCase(Kind.GENERAL, window + 200, 1, true);
    if (judged.kinds().contains(Kind.TOKEN)) {
      addCase(Kind.TOKEN, 20, 1, false);
      addCase(Kind.TOKEN, window + 202, 1, true);
    }
    if (judged.kinds().contains(Kind.WIDE)) {
      addCase(Kind.WIDE, window + 620, 200, false);
    }
    noise = new Noise(shape.precision());
    queries = noise.of((long) tokens * shape.qkvHeads() * shape.headDim() * Short.BYTES);
    blocks = List.of(noise.of(shape.layerBytes()), noise.of(shape.layerBytes()));
    Slab slab = new Slab();
    plan = slab.reserve(planBytes());
    qkv = slab.reserve(queries.byteSize());
    pool = slab.reserve((shape.layers() + 1) * shape.layerBytes());
    partials =
        slab.reserve(
            4L * Math.ceilDiv(shape.group(), AttentionShape.TILE_ROWS) * shape.partBytes());
    output = slab.reserve(outputBytes());
    memory = slab.allocate(gpu);
    stream = gpu.newStream();
  }

  @Override
  public void close() {
    try (memory) {
      stream.close();
    }
  }

  private void addCase(Kind kind, int position, int rows, boolean split) {
    int length = Math.ceilDiv(rows, shape.group());
    cases.add(new Case(kind, new Run(tokens, position, position + length, 0), split));
    tokens += length;
  }

  private float[] run(AttentionKernels attention) {
    AttentionPlan tiles = new AttentionPlan();
    for (Case it : cases) {
      Kind kind = attention.kinds().contains(it.kind()) ? it.kind() : Kind.GENERAL;
      for (Tile tile : it.run().tiles(shape, kind)) {
        int half = Math.ceilDiv(tile.keys(), 2 * shape.stepKeys()) * shape.stepKeys();
        tiles.add(kind, tile, it.split() ? half : tile.keys());
      }
    }
    try (Arena arena = Arena.ofConfined()) {
      Structs structs = new Structs(arena.allocate(planBytes(), Long.BYTES), plan);
      AttentionKernels.Work work = tiles.write(structs);
      long table =
          structs
              .array(
                  places, out -> IntStream.range(0, places).forEach(at -> out.putInt(blockAt(at))))
              .address();
      MemorySegment result = arena.allocate(outputBytes(), Short.BYTES);
      structs.upload(stream);
      stream.upload(queries, memory, qkv.offset());
      stream.upload(blocks.getFirst(), memory, pool.offset());
      stream.upload(blocks.getLast(), memory, pool.offset() + shape.layers() * shape.layerBytes());
      stream.upload(result, memory, output.offset());
      attention.queue(
          stream,
          work,
          new AttentionKernels.Operands(
              table, qkv.address(), pool.address(), scale(), output.address(), partials.address()));
      stream.download(memory, output.offset(), result);
      stream.synchronize();
      return noise.widen(result);
    }
  }

  private static int blockAt(int place) {
    return (place + 1) % 2;
  }

  /** Scores spread this far give a few keys most of the weight, so no mistake averages out. */
  private float scale() {
    return (float) (8 / Math.sqrt(shape.headDim()));
  }

  private long planBytes() {
    return PLAN_BYTES + (long) places * Integer.BYTES;
  }

  private long outputBytes() {
    return (long) tokens * shape.queryWidth() * Short.BYTES;
  }
}
