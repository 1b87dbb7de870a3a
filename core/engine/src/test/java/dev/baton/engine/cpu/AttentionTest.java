package dev.baton.engine.cpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.baton.device.Device;
import dev.baton.device.HostBuffer;
import dev.baton.device.host.HostDevice;
import dev.baton.engine.backend.KvLayout;
import dev.baton.engine.backend.Logits;
import dev.baton.engine.backend.Slice;
import dev.baton.model.block.CacheGroup;
import dev.baton.model.block.CacheSpec;
import dev.baton.model.block.Heads;
import java.util.List;
import java.util.OptionalInt;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AttentionTest {
  private static final int LENGTH = 37;
  private static final int[] BLOCKS = {2, 0, 1};

  private final Device host = new HostDevice();
  private final Random random = new Random(0);
  @AutoClose private final Scratch scratch = new Scratch(host);
  @AutoClose private final Workers workers = new Workers(2);

  @ParameterizedTest
  @CsvSource({
    "1, 1, 2, 16, 99",
    "3, 1, 10, 16, 99",
    "14, 2, 48, 32, 99",
    "5, 5, 80, 64, 99",
    "4, 2, 64, 16, 99",
    "1, 1, 8, 16, 1",
    "3, 1, 10, 16, 5",
    "4, 2, 64, 16, 17"
  })
  void matchesItsScalarTwinInAPoolOfNan(
      int heads, int kvHeads, int headDim, int blockSize, int window) {
    CacheSpec spec = new CacheSpec(kvHeads, headDim, OptionalInt.of(window));
    KvLayout layout = new KvLayout("", blockSize, 0, BLOCKS.length);
    try (KvPool pool = new KvPool(host, layout, 0, new CacheGroup(spec, List.of(0)), 0)) {
      ((HostBuffer) pool.region("").buffer()).segment().fill((byte) 0xff);
      Matrix keys = eighths(kvHeads * headDim);
      Matrix values = eighths(kvHeads * headDim);
      Matrix queries = eighths(heads * headDim);
      Matrix results = scratch.zeroed(LENGTH, heads * headDim);
      for (int position = 0; position < LENGTH; position++) {
        Raw.copy(queries.row(position), results.row(position), queries.columns());
        pool.store(BLOCKS, position, 0, keys.row(position), values.row(position));
      }
      Heads shape = new Heads(heads, spec, 1 / Math.sqrt(headDim), 0);
      Attention attention = new Attention(shape, pool, LENGTH, workers, scratch);
      List<Slice> batch = List.of(new Slice(new int[LENGTH], 0, LENGTH, BLOCKS, null));
      attention.run(new Round().fill(batch, 0, LENGTH), 0, results);

      for (int position = 0; position < LENGTH; position++) {
        for (int head = 0; head < heads; head++) {
          double[] expected =
              attend(
                  queries.at(position, head * headDim),
                  keys,
                  values,
                  head / (heads / kvHeads) * headDim,
                  headDim,
                  position + 1,
                  window);
          for (int i = 0; i < headDim; i++) {
            assertThat((double) Raw.get(results.at(position, head * headDim), i))
                .isCloseTo(expected[i], within(1e-5));
          }
        }
      }
    }
  }

  private static double[] attend(
      long query, Matrix keys, Matrix values, int column, int headDim, int visible, int window) {
    float[] scores = new float[visible];
    for (int position = 0; position < visible; position++) {
      for (int i = 0; i < headDim; i++) {
        scores[position] += Raw.get(query, i) * Raw.get(keys.at(position, column), i);
      }
      scores[position] =
          position < visible - window ? -1e9f : scores[position] / (float) Math.sqrt(headDim);
    }
    double[] logWeights = Logits.logSoftmax(scores);
    double[] result = new double[headDim];
    for (int position = 0; position < visible; position++) {
      for (int i = 0; i < headDim; i++) {
        result[i] += Math.exp(logWeights[position]) * Raw.get(values.at(position, column), i);
      }
    }
    return result;
  }

  /** Values that bfloat16 holds exactly. */
  private Matrix eighths(int columns) {
    Matrix matrix = scratch.zeroed(LENGTH, columns);
    for (int i = 0; i < LENGTH * columns; i++) {
      Raw.set(matrix.row(i / columns), i % columns, random.nextInt(-16, 17) / 8f);
    }
    return matrix;
  }
}
