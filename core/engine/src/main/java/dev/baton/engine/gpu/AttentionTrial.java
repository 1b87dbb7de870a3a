package dev.baton.engine.gpu;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import dev.baton.device.Buffer;
import dev.baton.device.Gpu;
import dev.baton.device.Grid;
import dev.baton.device.Precision;
import dev.baton.device.Program;
import dev.baton.device.Stream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Attention over made-up queries and KV, to judge programs by: a tile of a prompt, and a single
 * token whose keys are split in two. Their keys alternate between two blocks.
 */
final class AttentionTrial implements AutoCloseable {
  /** Values lie within 1, and the tuned kernel rounds its weights to bf16's 8 bits. */
  static final double TOLERANCE = 0.03;

  private static final int PROMPT_POSITION = 100;
  private static final int SPLIT_KEY = 128;
  private static final int KEYS = 201;
  private static final int TOKENS = Shape.TILE_ROWS + 1;
  private static final int TILES = 3;
  private static final int TILE_INTS = 8;

  private final Shape shape;
  private final Arena arena = Arena.ofAuto();
  private final SplittableRandom random = new SplittableRandom(1);
  private final Buffer memory;
  private final Stream stream;
  private final Slab.Span tiles;
  private final Slab.Span splits;
  private final Slab.Span table;
  private final Slab.Span qkv;
  private final Slab.Span pool;
  private final Slab.Span partials;
  private final Slab.Span output;
  private final MemorySegment queries;
  private final List<MemorySegment> blocks;

  /** The greatest difference between their outputs, or NaN if either has one. */
  static double distance(Gpu gpu, Shape shape, Program first, Program second) {
    try (AttentionTrial trial = new AttentionTrial(gpu, shape)) {
      trial.fill();
      float[] one = trial.run(first);
      float[] other = trial.run(second);
      return IntStream.range(0, one.length)
          .mapToDouble(i -> Math.abs(one[i] - other[i]))
          .max()
          .orElseThrow();
    }
  }

  /** The greatest difference between its output and the host's, or NaN if it has one. */
  static double error(Gpu gpu, Shape shape, Program program) {
    try (AttentionTrial trial = new AttentionTrial(gpu, shape)) {
      trial.fill();
      float[] actual = trial.run(program);
      return Math.max(
          trial.error(actual, 0, PROMPT_POSITION, Shape.TILE_ROWS),
          trial.error(actual, TOKENS - 1, KEYS - 1, trial.tokenRows()));
    }
  }

  private AttentionTrial(Gpu gpu, Shape shape) {
    this.shape = shape;
    queries = noise(qkvBytes());
    blocks = List.of(noise(shape.layerBytes()), noise(shape.layerBytes()));
    Slab slab = new Slab();
    tiles = slab.reserve(TILES * TILE_INTS * Integer.BYTES);
    splits = slab.reserve(2 * Integer.BYTES);
    table = slab.reserve(KEYS * Integer.BYTES);
    qkv = slab.reserve(qkvBytes());
    pool = slab.reserve(shape.blockBytes() + shape.layerBytes());
    partials =
        slab.reserve(2L * shape.kvHeads() * Shape.TILE_ROWS * (shape.headDim() + 2) * Float.BYTES);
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

  /** The tiles are laid out as tiles.cu has them. */
  private void fill() {
    int promptKeys = PROMPT_POSITION + Math.ceilDiv(Shape.TILE_ROWS, shape.group());
    int[][] plan = {
      {0, PROMPT_POSITION, 0, 0, Shape.TILE_ROWS, 0, promptKeys, AttentionPlan.WHOLE},
      {TOKENS - 1, KEYS - 1, 0, 0, tokenRows(), 0, SPLIT_KEY, 0},
      {TOKENS - 1, KEYS - 1, 0, 0, tokenRows(), SPLIT_KEY, KEYS, 1}
    };
    upload(
        arena.allocateFrom(JAVA_INT, Arrays.stream(plan).flatMapToInt(Arrays::stream).toArray()),
        tiles.offset());
    upload(arena.allocateFrom(JAVA_INT, 1, 2), splits.offset());
    upload(
        arena.allocateFrom(
            JAVA_INT, IntStream.range(0, KEYS).map(AttentionTrial::blockAt).toArray()),
        table.offset());
    upload(queries, qkv.offset());
    upload(blocks.getFirst(), pool.offset());
    upload(blocks.getLast(), pool.offset() + shape.blockBytes());
  }

  private float[] run(Program program) {
    MemorySegment result = arena.allocate(outputBytes(), Short.BYTES);
    upload(result, output.offset());
    program
        .kernel("attend")
        .launch(
            stream,
            new Grid(TILES * shape.kvHeads(), 1, Kernels.ATTENTION_THREADS),
            tiles.address(),
            table.address(),
            qkv.address(),
            pool.address(),
            scale(),
            output.address(),
            partials.address());
    program
        .kernel("merge_parts")
        .launch(
            stream,
            new Grid(shape.kvHeads(), tokenRows(), shape.headDim()),
            splits.address(),
            tiles.address(),
            partials.address(),
            output.address());
    stream.download(memory, output.offset(), result);
    stream.synchronize();
    return widen(result);
  }

  /** Over the first rows of the slice that starts at this token and position. */
  private double error(float[] actual, int firstToken, int firstPosition, int rows) {
    float[][] kv = blocks.stream().map(this::widen).toArray(float[][]::new);
    HostAttention host =
        new HostAttention(shape, widen(queries), kv, AttentionTrial::blockAt, scale());
    double greatest = 0;
    for (int row = 0; row < rows; row++) {
      int token = firstToken + row / shape.group();
      for (int head = row % shape.group(); head < shape.heads(); head += shape.group()) {
        double[] expected = host.attend(token, head, firstPosition + row / shape.group());
        int start = (token * shape.heads() + head) * shape.headDim();
        for (int d = 0; d < expected.length; d++) {
          greatest = Math.max(greatest, Math.abs(actual[start + d] - expected[d]));
        }
      }
    }
    return greatest;
  }

  private void upload(MemorySegment bytes, long offset) {
    stream.upload(bytes, memory, offset);
    stream.synchronize();
  }

  private MemorySegment noise(long bytes) {
    MemorySegment values = arena.allocate(bytes, Short.BYTES);
    for (long i = 0; i < bytes / Short.BYTES; i++) {
      float value = random.nextFloat(-1, 1);
      values.setAtIndex(
          JAVA_SHORT,
          i,
          shape.precision() == Precision.F16
              ? Float.floatToFloat16(value)
              : (short) (Float.floatToRawIntBits(value) >> 16));
    }
    return values;
  }

  private float[] widen(MemorySegment halves) {
    float[] values = new float[(int) (halves.byteSize() / Short.BYTES)];
    for (int i = 0; i < values.length; i++) {
      short bits = halves.getAtIndex(JAVA_SHORT, i);
      values[i] =
          shape.precision() == Precision.F16
              ? Float.float16ToFloat(bits)
              : Float.intBitsToFloat(bits << 16);
    }
    return values;
  }

  private static int blockAt(int place) {
    return (place + 1) % 2;
  }

  /** Scores spread this far give a few keys most of the weight, so no mistake averages out. */
  private float scale() {
    return (float) (8 / Math.sqrt(shape.headDim()));
  }

  private int tokenRows() {
    return Math.min(shape.group(), Shape.TILE_ROWS);
  }

  private long qkvBytes() {
    return (long) TOKENS * shape.qkvHeads() * shape.headDim() * Short.BYTES;
  }

  private long outputBytes() {
    return (long) TOKENS * shape.queryWidth() * Short.BYTES;
  }
}
