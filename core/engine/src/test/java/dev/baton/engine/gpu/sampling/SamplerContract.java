package dev.baton.engine.gpu.sampling;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.device.Gpu;
import dev.baton.engine.backend.SamplingParams;
import dev.baton.engine.gpu.sampling.Rows.Row;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What either sampler does, on any GPU and for any vocabulary. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class SamplerContract {
  static final int MAX_ROWS = 144;

  final int vocabulary;
  private final Supplier<Gpu> opener;
  private Gpu gpu;
  private GpuSampler sampler;

  SamplerContract(int vocabulary, Supplier<Gpu> opener) {
    this.vocabulary = vocabulary;
    this.opener = opener;
  }

  @BeforeAll
  void open() {
    gpu = opener.get();
    sampler = new GpuSampler(gpu, vocabulary, MAX_ROWS);
    assertThat(sampler.fallback()).isNull();
  }

  @AfterAll
  void close() {
    if (sampler != null) {
      sampler.close();
      gpu.close();
    }
  }

  @ParameterizedTest
  @EnumSource
  void eachKindOfDrawInOneBatchPicksTheTokenWhoseShareHoldsIt(Landscape landscape) {
    Random random = new Random(landscape.name().hashCode());
    Rows rows =
        new Rows(
            draws(random).stream()
                .map(draw -> new Row(landscape.logits(vocabulary, random), draw))
                .toList());

    Chances.assertRight(rows, pick(rows.all()));
  }

  /** Four tokens tie, one is a float's step above them and one a step below. */
  @Test
  void aCutKeepsEveryTieAndNothingBelow() {
    float[] logits = new float[vocabulary];
    Arrays.fill(logits, -40);
    int[] kept = {0, 31, 32, vocabulary / 2, vocabulary - 1};
    Arrays.stream(kept).forEach(id -> logits[id] = 5);
    logits[32] = Math.nextUp(5f);
    logits[33] = Math.nextDown(5f);

    for (SamplingParams cut :
        List.of(
            new SamplingParams(1, 2, 1, 0),
            new SamplingParams(1, 0, 0.2f, 0),
            new SamplingParams(1, 6, 0.8f, 0))) {
      List<Row> rows =
          IntStream.range(0, kept.length)
              .mapToObj(i ->
                  new Row(
                      logits,
                      new SamplingParams(1, cut.topK(), cut.topP(), (i + 0.9) / kept.length)))
              .toList();
      assertThat(pick(rows)).as("%s", cut).isEqualTo(kept);
    }
  }

  @Test
  void theEndsOfTheUniformPickTheFirstAndTheLastTokenKept() {
    float[] logits = new float[vocabulary];
    logits[7] = logits[vocabulary - 9] = 1;
    Row first = new Row(logits, new SamplingParams(1, 2, 1, 0));
    Row last = new Row(logits, new SamplingParams(1, 2, 1, Math.nextDown(1.0)));

    assertThat(pick(List.of(first, last))).containsExactly(7, vocabulary - 9);
  }

  @Test
  void logitsThatAreNotFiniteStillGiveAnId() {
    Random random = new Random(1);
    List<Row> rows = new ArrayList<>();
    for (float odd : new float[] {Float.NaN, Float.NEGATIVE_INFINITY, Float.POSITIVE_INFINITY}) {
      float[] all = new float[vocabulary];
      Arrays.fill(all, odd);
      float[] some = Landscape.FLAT.logits(vocabulary, random);
      Arrays.fill(some, 0, vocabulary / 2, odd);
      for (SamplingParams draw :
          List.of(
              SamplingParams.GREEDY,
              new SamplingParams(1, 0, 1, 0.5),
              new SamplingParams(1, 5, 0.9f, 0.5))) {
        rows.addAll(List.of(new Row(all, draw), new Row(some, draw)));
      }
    }

    assertThat(Arrays.stream(pick(rows))).allMatch(id -> id >= 0 && id < vocabulary);
  }

  List<SamplingParams> draws(Random random) {
    return List.of(
        new SamplingParams(0, 7, 0.5f, random.nextDouble()),
        new SamplingParams(1, 0, 1, random.nextDouble()),
        new SamplingParams(1e-30f, 0, 0.9f, random.nextDouble()),
        new SamplingParams(2, 1, 1, random.nextDouble()),
        new SamplingParams(1, 50, 1, random.nextDouble()),
        new SamplingParams(0.7f, 50, 0.9f, random.nextDouble()),
        new SamplingParams(1.3f, vocabulary / 3, 0.99f, random.nextDouble()),
        new SamplingParams(1, vocabulary - 1, 1, random.nextDouble()),
        new SamplingParams(1, Integer.MAX_VALUE, 0.5f, random.nextDouble()),
        new SamplingParams(0.6f, 0, 0.95f, random.nextDouble()),
        new SamplingParams(1.2f, 0, 1, 0.05f, random.nextDouble()),
        new SamplingParams(0.8f, 30, 0.9f, 0.3f, random.nextDouble()),
        new SamplingParams(2, 0, 1, 1, random.nextDouble()),
        new SamplingParams(1, 0, 1e-20f, random.nextDouble()));
  }

  int[] pick(List<Row> rows) {
    return new Rows(rows).pickOn(gpu, sampler::queue);
  }
}
