package dev.baton.engine.cost;

import static dev.baton.engine.cost.Card.DENSE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.baton.engine.backend.KvLayout;
import dev.baton.engine.backend.Slice;
import dev.baton.protocol.cost.Curve;
import dev.baton.protocol.cost.PassShape;
import dev.baton.protocol.cost.PassShape.Chunk;
import dev.baton.protocol.cost.StepTimes;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CostLearnerTest {
  private static final PassShape DECODE = new PassShape(8, 8000, List.of());
  private static final PassShape MIXED = mixed(8, 500, 0);

  private final SplittableRandom random = new SplittableRandom(1);
  private final CostLearner learner = new CostLearner(4096);
  private double noise = 0.02;

  @Test
  void exactStepTimesAreLeftAsTheyAre() {
    noise = 0;
    learner.startFrom(DENSE);
    run(500, this::anyShape, DENSE::millis);

    assertThat(learner.times()).isSameAs(DENSE);
  }

  @Test
  void learnsThatRealTextTouchesFewerExpertsAndAPromptFewerStill() {
    StepTimes streams = Card.experts(1 / 24.0);
    StepTimes real =
        new StepTimes(
            streams.decodePass(),
            Card.experts(1 / 48.0).promptPass(),
            streams.decodeAttention(),
            streams.promptAttention());
    learner.startFrom(Card.EXPERTS);
    run(1000, this::anyShape, real::millis);

    assertThat(meanError(real)).isLessThan(0.03);
  }

  @Test
  void aColdAndRoughCalibrationIsPutRight() {
    StepTimes cpu =
        new StepTimes(
            DENSE.decodePass(), DENSE.promptPass(), Curve.line(3000, 1), Curve.line(8000, 0.03));
    learner.startFrom(
        RoughTimes.measure(
            new Passes(new KvLayout("", 64, 1, 100), 10),
            pass -> 3 * cpu.millis(Slice.shapeOf(pass)),
            new Grid(32, 1024, 4096, false, 1)));
    run(1000, this::anyShape, cpu::millis);

    assertThat(meanError(cpu)).isLessThan(0.05);
  }

  @Test
  void aPauseHardlyMovesThePredictionOrTheMargin() {
    learner.startFrom(DENSE);
    run(300, () -> MIXED, DENSE::millis);
    double safe = learner.safeMillis(20);
    run(1, () -> MIXED, _ -> 500);

    assertThat(learner.times().millis(MIXED)).isCloseTo(DENSE.millis(MIXED), withinPercentage(3));
    assertThat(learner.safeMillis(20)).isCloseTo(safe, withinPercentage(1));
  }

  @Test
  void aSecondProcessOnTheCardShowsInSizesThatAreNotRunAndSoDoesItsEnd() {
    learner.startFrom(DENSE);
    run(300, this::anyShape, DENSE::millis);

    run(30, () -> DECODE, shape -> 2 * DENSE.millis(shape));
    assertThat(learner.times().millis(MIXED) / DENSE.millis(MIXED)).isBetween(1.5, 2.2);
    run(30, () -> DECODE, DENSE::millis);
    assertThat(learner.times().millis(MIXED)).isCloseTo(DENSE.millis(MIXED), withinPercentage(10));
  }

  @Test
  void wavesOfTheClockLeaveSizesThatAreNotRunAlone() {
    PassShape unused = mixed(8, 2048, 0);
    learner.startFrom(DENSE);

    for (int wave = 0; wave < 100; wave++) {
      int position = 2000 * (wave % 16);
      Supplier<PassShape> shapes = () -> mixed(8, 400 - position / 150, position);
      run(40, shapes, DENSE::millis);
      run(5, shapes, shape -> 1.1 * DENSE.millis(shape));
      assertThat(learner.times().millis(unused))
          .isCloseTo(DENSE.millis(unused), withinPercentage(30));
    }
  }

  @Test
  void aSizeThatWasSlowIsForgivenThoughItIsNeverRunAgain() {
    learner.startFrom(DENSE);
    run(
        1000,
        () -> random.nextBoolean() ? MIXED : DECODE,
        shape -> (shape.equals(MIXED) ? 3 : 1) * DENSE.millis(shape));
    assertThat(learner.times().millis(MIXED)).isGreaterThan(2.7 * DENSE.millis(MIXED));

    run(15_000, () -> DECODE, DENSE::millis);
    assertThat(learner.times().millis(MIXED)).isCloseTo(DENSE.millis(MIXED), withinPercentage(15));
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.005, 0.03, 0.1})
  void theMarginKeepsNinetyNinePassesInAHundredWithinTheLimitAndNoMore(double deviation) {
    noise = deviation;
    learner.startFrom(DENSE);
    int over = 0;
    for (int pass = 0; pass < 2000; pass++) {
      int chunk = learner.times().bestChunk(8, 8000, 0, 4096, learner.safeMillis(20));
      over += run(1, () -> mixed(8, chunk, 0), DENSE::millis) > 20 ? 1 : 0;
    }

    assertThat(over).isLessThanOrEqualTo(20);
    assertThat(learner.safeMillis(20)).isGreaterThan(20 / (1.06 + 7 * deviation));
  }

  /** Gives the last pass's time. */
  private double run(int passes, Supplier<PassShape> shapes, ToDoubleFunction<PassShape> device) {
    double millis = 0;
    for (int pass = 0; pass < passes; pass++) {
      PassShape shape = shapes.get();
      millis = device.applyAsDouble(shape) * (1 + noise * random.nextGaussian());
      learner.record(shape, Duration.ofNanos(Math.round(millis * 1e6)));
    }
    return millis;
  }

  private double meanError(StepTimes truth) {
    double sum = 0;
    for (int trial = 0; trial < 200; trial++) {
      PassShape shape = anyShape();
      sum += Math.abs(learner.times().millis(shape) / truth.millis(shape) - 1);
    }
    return sum / 200;
  }

  private PassShape anyShape() {
    int streams = 1 << random.nextInt(6);
    return random.nextBoolean()
        ? new PassShape(streams, (long) streams * random.nextInt(100, 4000), List.of())
        : mixed(streams, 4 << random.nextInt(8), random.nextInt(8000));
  }

  private static PassShape mixed(int streams, int chunk, int position) {
    return new PassShape(
        streams, 1000L * streams, List.of(new Chunk(position, position + chunk, false)));
  }
}
