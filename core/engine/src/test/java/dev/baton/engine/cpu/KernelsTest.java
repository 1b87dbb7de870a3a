package dev.baton.engine.cpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.baton.device.host.HostDevice;
import dev.baton.engine.backend.Logits;
import dev.baton.engine.backend.SamplingParams;
import dev.baton.model.DType;
import dev.baton.model.Rope;
import dev.baton.model.Tensor;
import dev.baton.model.block.Activation;
import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.FieldSource;

/** Each kernel beside a scalar twin, on sizes around the edges of vectors and tiles. */
class KernelsTest {
  private static final int[] SIZES = {1, 3, 15, 16, 17, 33, 64, 131};

  /** Long enough to be cut for the cache. */
  private static final int LONG_ROW = 1568;

  @AutoClose private final Scratch scratch = new Scratch(new HostDevice());
  @AutoClose private final Workers workers = new Workers(3);
  private final Random random = new Random(0);

  @ParameterizedTest
  @EnumSource
  void everyTileOfAProductGivesTheScalarTwinsBits(DType type) {
    int most = 2 * ProductTile.TOKENS + 1;
    Matmul matmul = new Matmul(workers, scratch, most, LONG_ROW);
    for (int columns : IntStream.concat(IntStream.of(SIZES), IntStream.of(LONG_ROW)).toArray()) {
      Matrix input = random(most, columns);
      for (int rows : columns == 64 ? new int[] {48, 49, 200} : new int[] {1, 7, 19}) {
        try (Arena arena = Arena.ofShared()) {
          float[] values = floats(random(1, rows * columns), 0);
          Tensor weight = RandomModel.tensor(type, rows, values, arena);
          float[][] expected = new float[most][];
          Arrays.setAll(
              expected, token -> product(weight, floats(input, token), type == DType.BF16 ? 2 : 1));
          for (int tokens = 1; tokens <= most; tokens++) {
            Matrix output = scratch.zeroed(tokens, rows);
            matmul.run(input, tokens, weight, output);
            for (int token = 0; token < tokens; token++) {
              assertThat(floats(output, token))
                  .as("%d x %d by %d tokens", rows, columns, tokens)
                  .isEqualTo(expected[token]);
            }
          }
        }
      }
    }
  }

  @Test
  void oneStepTakesWeightsOfSeveralTypesAndIgnoresTheInputsPadding() {
    Matrix input = random(1, 40);
    Raw.fill(input.address(), 40, 64, Float.NaN);
    Matmul matmul = new Matmul(workers, scratch, 1, 40);
    try (Arena arena = Arena.ofShared()) {
      Map<Tensor, Matrix> outputs = new HashMap<>();
      for (DType type : DType.values()) {
        outputs.put(
            RandomModel.tensor(type, 70, floats(random(1, 70 * 40), 0), arena),
            scratch.zeroed(1, 70));
      }
      outputs.forEach(matmul.group(1)::add);
      matmul.run(input, null, Matmul.areBf16(List.copyOf(outputs.keySet())));
      outputs.forEach((weight, output) ->
          assertThat(floats(output, 0)).isEqualTo(product(weight, floats(input, 0), 1)));
    }
  }

  @ParameterizedTest
  @FieldSource("SIZES")
  void normalizesARowAndLeavesItsNeighbourAlone(int size) {
    Matrix rows = random(2, size + 1);
    float[] x = floats(rows, 0);
    RowMath.rmsNorm(
        rows.row(0), rows.row(1), rows.row(0), size, 0.01f, scratch.zeroed(1, 1).address());
    double meanSquare = IntStream.range(0, size).mapToDouble(i -> x[i] * x[i]).sum() / size;
    for (int i = 0; i < size; i++) {
      double expected = x[i] / Math.sqrt(meanSquare + 0.01) * Raw.get(rows.row(1), i);
      assertThat((double) Raw.get(rows.row(0), i)).isCloseTo(expected, within(1e-5));
    }
    assertThat(Raw.get(rows.row(0), size)).isEqualTo(x[size]);
  }

  @ParameterizedTest
  @FieldSource("SIZES")
  void addsARowAndLeavesItsNeighbourAlone(int size) {
    Matrix rows = random(2, size + 1);
    float[] expected = floats(rows, 0);
    IntStream.range(0, size).forEach(i -> expected[i] += 0.5f * Raw.get(rows.row(1), i));
    RowMath.add(rows.row(0), rows.row(1), 0.5f, size);
    assertThat(floats(rows, 0)).containsExactly(expected);
  }

  @Test
  void exponentiatesToWithinAMillionthAndGivesZeroForAMaskedScore() {
    int size = 4096;
    Matrix rows = scratch.zeroed(2, size);
    IntStream.range(0, size).forEach(i -> Raw.set(rows.row(0), i, random.nextFloat(-64, 64)));
    Raw.set(rows.row(0), 0, Float.NEGATIVE_INFINITY);
    RowMath.exp(rows.row(0), 0, 1, rows.row(1), size);
    assertThat(Raw.get(rows.row(1), 0)).isZero();
    for (int i = 1; i < size; i++) {
      assertThat((double) Raw.get(rows.row(1), i))
          .isCloseTo(Math.exp(Raw.get(rows.row(0), i)), withinPercentage(1e-4));
    }
  }

  @Test
  void rotatesAsTheLibrarysSineAndCosineDoAtAnyPosition() {
    Rotary rotary = new Rotary(new Rope.Default(1e4), 2);
    long head = scratch.zeroed(1, 2).address();
    for (int position = 0; position < 1 << 24; position += 1 + position / 100) {
      Raw.set(head, 0, 1);
      Raw.set(head, 1, 0);
      rotary.place(0, position);
      rotary.rotate(0, head);
      assertThat((double) Raw.get(head, 0)).isCloseTo(Math.cos(position), within(1e-7));
      assertThat((double) Raw.get(head, 1)).isCloseTo(Math.sin(position), within(1e-7));
    }
  }

  @Test
  void widensEveryHalfFloatExactly() {
    int count = 1 << 16;
    short[] halves = new short[count];
    float[] expected = new float[count];
    for (int i = 0; i < count; i++) {
      halves[i] = (short) i;
      expected[i] = Float.float16ToFloat(halves[i]);
    }
    Matrix row = scratch.zeroed(1, count);
    try (Arena arena = Arena.ofConfined()) {
      Widen.row(
          new Tensor(DType.F16, 1, count, arena.allocateFrom(ValueLayout.JAVA_SHORT, halves)),
          0,
          row.address());
    }
    assertThat(floats(row, 0)).isEqualTo(expected);
  }

  @ParameterizedTest
  @EnumSource
  void gatesSmallAndHugeActivations(Activation activation) {
    float[] gates = {-1e4f, -90, -20, -1, 0, 0.001f, 1, 20, 90, 1e4f};
    Matrix rows = random(3, gates.length);
    IntStream.range(0, gates.length).forEach(i -> Raw.set(rows.row(0), i, gates[i]));
    Glu.apply(activation, rows.row(0), rows.row(1), Lanes.padded(gates.length), rows.row(2));
    for (int i = 0; i < gates.length; i++) {
      double x = gates[i];
      double share =
          switch (activation) {
            case SILU -> 1 / (1 + Math.exp(-x));
            case GELU_TANH ->
                (1 + Math.tanh(Math.sqrt(2 / Math.PI) * (x + 0.044715 * x * x * x))) / 2;
          };
      double expected = x * share * Raw.get(rows.row(1), i);
      assertThat((double) Raw.get(rows.row(0), i))
          .isCloseTo(expected, within(1e-6 * Math.abs(expected) + 1e-20));
    }
  }

  /** Whole logits make many ties, which a cut keeps together. */
  @ParameterizedTest
  @FieldSource("SIZES")
  void samplesAsSortingWould(int size) {
    Sampler sampler = new Sampler(size, scratch.untouched(1, size).address());
    Matrix row = scratch.zeroed(1, size);
    for (int trial = 0; trial < 200; trial++) {
      for (int id = 0; id < size; id++) {
        Raw.set(
            row.address(), id, trial % 2 == 0 ? random.nextInt(-6, -1) : random.nextFloat(-9, 9));
      }
      float[] logits = floats(row, 0);
      SamplingParams draw =
          new SamplingParams(
              random.nextFloat(0.1f, 2),
              random.nextInt(size + 2),
              Math.min(1, random.nextFloat(0.01f, 1.5f)),
              random.nextDouble());
      double[] chances = Logits.chances(logits, draw);
      int expected = 0;
      for (double left = draw.uniform(); left >= chances[expected]; expected++) {
        left -= chances[expected];
      }
      assertThat(sampler.pick(row.address(), draw)).as("%s", draw).isEqualTo(expected);
      assertThat(sampler.pick(row.address(), SamplingParams.GREEDY))
          .isEqualTo(Logits.likeliest(logits));
    }
  }

  /** A lane takes so many neighbouring columns at a time. */
  private static float[] product(Tensor weight, float[] x, int neighbours) {

    float[] result = new float[weight.rows()];
    for (int row = 0; row < result.length; row++) {
      float[] lanes = new float[Lanes.LANES];
      for (int i = 0; i < x.length; i++) {
        int lane = i / neighbours % lanes.length;
        lanes[lane] = Math.fma(element(weight, row * x.length + i), x[i], lanes[lane]);
      }
      for (int width = lanes.length / 2; width > 0; width /= 2) {
        for (int i = 0; i < width; i++) {
          lanes[i] = lanes[2 * i] + lanes[2 * i + 1];
        }
      }
      result[row] = lanes[0];
    }
    return result;
  }

  private static float element(Tensor tensor, int index) {
    long address = tensor.data().address();
    return switch (tensor.type()) {
      case BF16 -> Float.intBitsToFloat(Raw.getShort(address, index) << 16);
      case F16 -> Float.float16ToFloat(Raw.getShort(address, index));
      case F32 -> Raw.get(address, index);
    };
  }

  private Matrix random(int rows, int columns) {
    Matrix matrix = scratch.zeroed(rows, columns);
    for (int i = 0; i < rows * columns; i++) {
      Raw.set(matrix.row(i / columns), i % columns, random.nextFloat(-2, 2));
    }
    return matrix;
  }

  private static float[] floats(Matrix matrix, int row) {
    float[] floats = new float[matrix.columns()];
    IntStream.range(0, floats.length).forEach(i -> floats[i] = Raw.get(matrix.row(row), i));
    return floats;
  }
}
