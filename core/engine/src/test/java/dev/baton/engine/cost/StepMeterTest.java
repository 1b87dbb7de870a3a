package dev.baton.engine.cost;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.baton.engine.backend.KvGroup;
import dev.baton.engine.backend.KvLayout;
import dev.baton.engine.backend.Slice;
import dev.baton.protocol.cost.PassShape;
import dev.baton.protocol.cost.PassShape.Chunk;
import dev.baton.protocol.cost.StepTimes;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StepMeterTest {
  private static final KvLayout POOL = new KvLayout("test", 64, 1024, 1000);
  private static final Passes PASSES = new Passes(POOL, 100);

  @Test
  void predictsMixedPassesThatItNeverRanThoughOneRoundWasSlow() {
    int[] slowdown = {1};
    StepTimes times =
        new StepMeter(
                PASSES,
                pass -> slowdown[0] * cpu(Slice.shapeOf(pass)),
                new Grid(32, 256, 4096, false, 5))
            .measure(step -> slowdown[0] = step.contains("round 5") ? 10 : 1);

    assertPredicts(times, StepMeterTest::cpu, 1);
  }

  @Test
  void findsAGpusStairsAndWhatItsShortChunksWaste() {
    Grid grid = new Grid(64, 2048, 32_768, true, 1);
    StepTimes times =
        new StepMeter(PASSES, pass -> gpu(Slice.shapeOf(pass)), grid).measure(_ -> {});

    assertPredicts(times, StepMeterTest::gpu, 2);
  }

  @ParameterizedTest
  @CsvSource({"32, 256, 4096", "1, 64, 64", "512, 4096, 32768", "100, 100, 2500"})
  void passesKeepToTheBoundsAndShareNoBlock(int sequences, int rows, int longest) {
    Grid grid = new Grid(sequences, rows, longest, true, 1);
    ToDoubleFunction<List<Slice>> checked =
        pass -> {
          assertThat(pass).hasSizeBetween(1, sequences).allSatisfy(POOL::check);
          assertThat(pass).allMatch(slice -> slice.from() >= 0 && slice.to() <= longest);
          assertThat(Slice.shapeOf(pass).rows()).isBetween(pass.size(), rows);
          assertThat(pass.stream().flatMapToInt(slice -> Arrays.stream(slice.table(0))).toArray())
              .doesNotHaveDuplicates();
          return cpu(Slice.shapeOf(pass));
        };

    assertThat(new StepMeter(PASSES, checked, grid).measure(_ -> {}).idleStepMillis())
        .isCloseTo(22.7, withinPercentage(1));
    assertThat(RoughTimes.measure(PASSES, checked, grid).idleStepMillis())
        .isCloseTo(22.7, withinPercentage(1));
  }

  @Test
  void aSlowProcessorsStartWaitsForOnlyOnePass() {
    int[] passes = {0};
    StepTimes times =
        RoughTimes.measure(PASSES, _ -> 400 + passes[0]++, new Grid(32, 128, 4096, false, 1));

    assertThat(passes[0]).isEqualTo(1);
    assertThat(times.idleStepMillis()).isCloseTo(400, withinPercentage(1));
  }

  @Test
  void aBatchHasDifferentTokensAndFitsAWindowedPoolThatIsSmallerThanItsSequences() {
    KvLayout windowed =
        new KvLayout("test", 64, List.of(new KvGroup(null, 1, 100), new KvGroup(100, 1, 40)));
    Passes passes = new Passes(windowed, 1 << 20);

    assertThat(passes.chunk(4096 - 128, 4096)).allSatisfy(windowed::check);
    assertThat(passes.decode(4, 1024))
        .allSatisfy(windowed::check)
        .extracting(slice -> slice.tokens()[slice.from()])
        .doesNotHaveDuplicates();
  }

  private static void assertPredicts(
      StepTimes times, ToDoubleFunction<PassShape> hardware, int percent) {
    SplittableRandom random = new SplittableRandom(1);
    for (int trial = 0; trial < 200; trial++) {
      int streams = random.nextInt(1, 40);
      List<Chunk> chunks =
          Stream.generate(() -> random.nextInt(8000))
              .limit(random.nextInt(3))
              .map(at -> new Chunk(at, at + random.nextInt(16, 200), random.nextBoolean()))
              .toList();
      PassShape shape = new PassShape(streams, (long) streams * random.nextInt(1, 8000), chunks);
      assertThat(times.millis(shape))
          .isCloseTo(hardware.applyAsDouble(shape), withinPercentage(percent));
    }
  }

  /** Milliseconds for the weights, each row, each draw, and each sequence's attention. */
  private static double cpu(PassShape shape) {
    double millis = 20 + 2 * shape.rows() + 0.7 * shape.draws() + 0.002 * shape.streamTokens();
    for (Chunk chunk : shape.chunks()) {
      millis += 0.001 * chunk.rows() * (chunk.from() + chunk.to()) / 2;
    }
    return millis;
  }

  /** Rows come in tiles, and a chunk's attention has at least 256 of them. */
  private static double gpu(PassShape shape) {
    double millis = 3 + 1.2 * Math.ceilDiv(shape.rows(), 64) + 3e-5 * shape.streamTokens();
    for (Chunk chunk : shape.chunks()) {
      millis += 1e-6 * Math.max(256, chunk.rows()) * chunk.from();
      millis += 1e-6 * chunk.rows() * chunk.rows() / 2;
    }
    return millis + (shape.draws() > 0 ? 0.3 : 0);
  }
}
