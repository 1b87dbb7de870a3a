package dev.baton.engine.cpu;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import dev.baton.model.DType;
import dev.baton.model.Layer;
import dev.baton.model.Linear;
import dev.baton.model.ModelConfig;
import dev.baton.model.Tensor;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Makes a network of any shape. Odd layers have every optional part, and even ones have none. */
final class RandomNetwork {
  private final SplittableRandom random = new SplittableRandom(0);
  private final ModelConfig config;
  private final DType type;
  private final Arena arena;

  private RandomNetwork(ModelConfig config, DType type, Arena arena) {
    this.config = config;
    this.type = type;
    this.arena = arena;
  }

  static Network of(ModelConfig config, DType type, Arena arena) {
    RandomNetwork maker = new RandomNetwork(config, type, arena);
    Tensor table = maker.tensor(config.vocabSize(), config.hiddenSize(), 0);
    return new Network(
        config,
        table,
        IntStream.range(0, config.layers()).mapToObj(i -> maker.layer(i % 2 == 1)).toList(),
        maker.norm(config.hiddenSize()),
        table);
  }

  private Layer layer(boolean full) {
    int hidden = config.hiddenSize();
    int queries = config.heads() * config.headDim();
    int keys = config.kvHeads() * config.headDim();
    int wide = config.intermediateSize();
    return new Layer(
        norm(hidden),
        linear(queries, hidden, full),
        linear(keys, hidden, full),
        linear(keys, hidden, full),
        linear(hidden, queries, full),
        full ? norm(config.headDim()) : null,
        full ? norm(config.headDim()) : null,
        norm(hidden),
        linear(wide, hidden, full),
        linear(wide, hidden, full),
        linear(hidden, wide, full));
  }

  private Linear linear(int rows, int columns, boolean biased) {
    return new Linear(tensor(rows, columns, 0), biased ? tensor(1, rows, 0) : null);
  }

  private Tensor norm(int columns) {
    return tensor(1, columns, 1);
  }

  private Tensor tensor(int rows, int columns, float mean) {
    float[] values = new float[rows * columns];
    for (int i = 0; i < values.length; i++) {
      values[i] = mean + random.nextFloat(-2, 2) / (float) Math.sqrt(columns);
    }
    return tensor(type, rows, values, arena);
  }

  static Tensor tensor(DType type, int rows, float[] values, Arena arena) {
    MemorySegment data = arena.allocate((long) values.length * type.bytes());
    for (int i = 0; i < values.length; i++) {
      switch (type) {
        case BF16 -> Raw.setBf16(data.address(), i, values[i]);
        case F16 -> data.setAtIndex(JAVA_SHORT_UNALIGNED, i, Float.floatToFloat16(values[i]));
        case F32 -> data.setAtIndex(JAVA_FLOAT_UNALIGNED, i, values[i]);
      }
    }
    return new Tensor(type, rows, values.length / rows, data);
  }
}
