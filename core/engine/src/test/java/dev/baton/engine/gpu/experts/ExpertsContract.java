package dev.baton.engine.gpu.experts;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.device.Buffer;
import dev.baton.device.Gpu;
import dev.baton.device.Graph;
import dev.baton.device.Precision;
import dev.baton.device.Stream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.function.Supplier;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What every set of kernels does, by the host's calculation. Each run is the replay of a graph. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ExpertsContract {
  private static final int FEW = FewRowExperts.MAX_ROWS;

  /** What the residual holds before a run. */
  private static final float BEFORE = 0.5f;

  private final ExpertShape shape;
  private final int hidden;
  private final int manyRows;
  private final Supplier<Gpu> open;
  private HostExperts host;
  private float[] input;

  @AutoClose private Opened opened;

  private record Opened(
      Gpu gpu, Stream stream, GpuExperts experts, Buffer router, Buffer gateUp, Buffer down)
      implements AutoCloseable {
    @Override
    public void close() {
      try (gpu;
          stream;
          experts;
          router;
          gateUp) {
        down.close();
      }
    }
  }

  /** With {@code manyRows} an expert that all choose has several tiles. */
  ExpertsContract(ExpertShape shape, int manyRows, Supplier<Gpu> open) {
    this.shape = shape;
    this.hidden = shape.hidden();
    this.manyRows = manyRows;
    this.open = open;
  }

  @BeforeAll
  void load() {
    Gpu gpu = open.get();
    ExpertTrial trial = ExpertTrial.of(shape, manyRows, 2 * shape.intermediate(), hidden);
    host = trial.experts();
    input = trial.input();
    for (int expert = 1; expert <= shape.experts(); expert++) {
      host.router()[expert * hidden - 1] = 0;
    }
    Stream stream = gpu.newStream();
    opened =
        new Opened(
            gpu,
            stream,
            new GpuExperts(gpu, shape),
            ExpertTrial.upload(gpu, stream, host.router(), shape.precision()),
            ExpertTrial.upload(gpu, stream, host.gateUp(), shape.precision()),
            ExpertTrial.upload(gpu, stream, host.down(), shape.precision()));
  }

  @Test
  void theFastestKernelsPassTheirCheck() {
    assertThat(opened.experts.fallback()).isNull();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, FEW, FEW + 1, 17})
  void rowsThatAreSpreadOverTheExpertsGetTheHostsAnswer(int count) {
    float[] rows = first(count);
    for (int row = 0; row < count; row++) {
      rows[row * hidden] = 0;
    }
    assertRight(rows, run(rows));
  }

  @Test
  void noRowIsDroppedWhenAllChooseTheSameExpert() {
    float[] rows = first(manyRows);
    for (int row = 0; row < manyRows; row++) {
      rows[row * hidden] = 8;
    }
    assertRight(rows, run(rows));
  }

  /** The router has no weight for this row's only element, so its logits are those of padding. */
  @ParameterizedTest
  @ValueSource(ints = {1, FEW + 1})
  void ofEqualLogitsTheLowestIdsAreChosen(int count) {
    float[] rows = first(count);
    Arrays.fill(rows, 0, hidden - 1, 0);
    rows[hidden - 1] = 16;

    assertRight(rows(rows, 0, 1), rows(run(rows), 0, 1));
  }

  @ParameterizedTest
  @ValueSource(ints = {FEW, FEW + 3})
  void zerosAddNothingAndNanSpoilsOnlyItsOwnRow(int count) {
    float[] clean = rows(run(first(count)), 1, count);
    for (float value : new float[] {0, Float.NaN, Float.NEGATIVE_INFINITY}) {
      float[] rows = first(count);
      Arrays.fill(rows, 0, hidden, value);

      float[] added = run(rows);

      assertThat(rows(added, 0, 1)).containsOnly(value == 0 ? 0 : Float.NaN);
      assertThat(rows(added, 1, count)).isEqualTo(clean);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, FEW + 1})
  void rowsOfZerosReadNoExpert(int count) {
    float[] spoiled = new float[host.down().length];
    Arrays.fill(spoiled, Float.NaN);
    try (Buffer down = ExpertTrial.upload(opened.gpu, opened.stream, spoiled, shape.precision())) {
      assertThat(run(new float[count * hidden], down)).containsOnly(0);
    }
  }

  @Test
  void eachRowHasTheSameBitsInAnyBatch() {
    float[] all = run(input);

    assertRight(input, all);
    for (int count : new int[] {1, FEW, FEW + 1, 17}) {
      assertThat(run(rows(input, 9, 9 + count))).isEqualTo(rows(all, 9, 9 + count));
    }
  }

  private float[] first(int count) {
    return rows(input, 0, count);
  }

  private float[] rows(float[] values, int from, int to) {
    return Arrays.copyOfRange(values, from * hidden, to * hidden);
  }

  private void assertRight(float[] rows, float[] added) {
    assertThat(ExpertTrial.distance(host.apply(rows, ExpertTrial.SCALE), added)).isLessThan(0.01);
  }

  private float[] run(float[] rows) {
    return run(rows, opened.down);
  }

  /** Returns what was added to the residual. The scratch starts as NaN and wild indices. */
  private float[] run(float[] rows, Buffer down) {
    Gpu gpu = opened.gpu;
    Stream stream = opened.stream;
    int count = rows.length / hidden;
    float[] sums = new float[rows.length];
    Arrays.fill(sums, BEFORE);
    ExpertWeights weights =
        new ExpertWeights(opened.router.address(), opened.gateUp.address(), down.address());
    try (Arena arena = Arena.ofConfined();
        Buffer values = ExpertTrial.upload(gpu, stream, rows, shape.precision());
        Buffer residual = ExpertTrial.upload(gpu, stream, sums, Precision.F32);
        Buffer scratch = gpu.allocate(shape.scratchBytes(count));
        Graph graph =
            gpu.capture(
                stream,
                () ->
                    opened.experts.queue(
                        stream,
                        count,
                        values.address(),
                        weights,
                        ExpertTrial.SCALE,
                        residual.address(),
                        scratch.address()))) {
      stream.upload(arena.allocate(scratch.bytes()).fill((byte) 0xff), scratch, 0);
      graph.replay();
      MemorySegment result = arena.allocate(JAVA_FLOAT, sums.length);
      stream.download(residual, 0, result);
      stream.synchronize();
      for (int i = 0; i < sums.length; i++) {
        sums[i] = result.getAtIndex(JAVA_FLOAT, i) - BEFORE;
      }
      return sums;
    }
  }
}
