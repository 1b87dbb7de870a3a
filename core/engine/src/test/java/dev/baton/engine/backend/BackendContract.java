package dev.baton.engine.backend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.baton.device.Device;
import dev.baton.device.DeviceKind;
import dev.baton.engine.backend.Rig.Text;
import dev.baton.protocol.Sampling;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.FieldSource;

/** What every back end must do, shown on the tiny models. */
public abstract class BackendContract {
  protected static final List<String> MODELS = Reference.models();

  /** On either side of the edges of blocks and tiles. */
  private static final int[] LENGTHS = {1, 2, 15, 16, 17, 64, 65, 131, 700};

  private static final int DRAWS = 64 * Rig.MAX_SEQUENCES;

  private Device device;

  /** Each test opens its own and closes it. A failed assumption here skips the test. */
  protected abstract Device openDevice();

  @BeforeEach
  protected final void open() {
    device = openDevice();
  }

  @AfterEach
  protected final void close() {
    if (device != null) {
      device.close();
    }
  }

  protected final Rig rig(String model, int blockSize, int threads) {
    return new Rig(folder(model), device, blockSize, threads);
  }

  protected static List<Text> texts(Rig rig) {
    return Arrays.stream(LENGTHS).mapToObj(rig::random).toList();
  }

  @ParameterizedTest
  @FieldSource("MODELS")
  protected void agreesWithTransformers(String model) {
    Reference reference = reference(model);
    for (int blockSize : new int[] {16, 64, 256}) {
      try (Rig rig = rig(model, blockSize, 1)) {
        assertThat(greatest(new Agreement(rig, reference).distances()))
            .as("blocks of %d", blockSize)
            .isBetween(0.0, reference.tolerance());
      }
    }
  }

  @ParameterizedTest
  @FieldSource("MODELS")
  protected void disagreesWithTransformersOnceABlockIsSwapped(String model) {
    Reference reference = reference(model);
    try (Rig rig = rig(model, 16, 1)) {
      Agreement agreement = new Agreement(rig, reference);
      agreement.swapBlocks();
      assertThat(greatest(agreement.distances())).isFinite().isGreaterThan(reference.tolerance());
    }
  }

  @ParameterizedTest
  @FieldSource("MODELS")
  protected void ignoresNanInSlotsThatItHasNotWritten(String model) {
    try (Rig rig = rig(model, 64, 1)) {
      List<Text> texts = texts(rig);
      rig.fillPool((byte) 0);
      float[][] clean = rig.together(texts, new Random(1));
      rig.fillPool((byte) 0xff);
      float[][] dirty = rig.together(texts, new Random(1));
      for (int i = 0; i < texts.size(); i++) {
        assertThat(Logits.distance(dirty[i], clean[i])).as("%d tokens", LENGTHS[i]).isZero();
      }
    }
  }

  @ParameterizedTest
  @FieldSource("MODELS")
  protected void agreesWithItselfWhenChunkedAndBatched(String model) {
    double tolerance = selfTolerance(model);
    try (Rig rig = rig(model, 16, 2)) {
      float[][] together = rig.together(texts(rig), new Random(2));
      for (int i = 0; i < together.length; i++) {
        assertThat(Logits.distance(together[i], rig.alone(rig.random(LENGTHS[i]))))
            .as("%d tokens", LENGTHS[i])
            .isBetween(0.0, tolerance);
      }
    }
  }

  @Test
  protected void aSliceSeesTheEarlierSlicesOfItsSequenceInTheSamePass() {
    try (Rig rig = rig("llama3", 16, 2)) {
      rig.fillPool((byte) 0xff);
      Text text = rig.random(20);
      rig.backend()
          .run(
              IntStream.range(0, 20)
                  .mapToObj(i -> text.slice(i, i + 1, SamplingParams.GREEDY))
                  .toList());
      float[][] rows = IntStream.range(0, 20).mapToObj(rig::logits).toArray(float[][]::new);
      for (int i = 0; i < rows.length; i++) {
        float[] alone = rig.alone(rig.place(Arrays.copyOf(text.tokens(), i + 1)));
        assertThat(Logits.distance(rows[i], alone)).isBetween(0.0, selfTolerance("llama3"));
      }
    }
  }

  @Test
  protected void continuesFromBlocksThatWereMovedAsBytes() {
    try (Rig rig = rig("llama3", 16, 1)) {
      Text source = rig.random(41);
      Text target = rig.random(41);
      rig.prefill(source, 40);
      for (int i = 0; i < source.blocks().length; i++) {
        rig.copyBlock(source.blocks()[i], target.blocks()[i]);
      }
      rig.backend().run(List.of(source.slice(40, 41, SamplingParams.GREEDY)));
      float[] stayed = rig.logits(0);
      rig.backend().run(List.of(target.slice(40, 41, SamplingParams.GREEDY)));
      assertThat(Logits.distance(rig.logits(0), stayed)).isZero();
    }
  }

  @Test
  protected void picksTheLikeliestTokenForEachSliceThatAsks() {
    try (Rig rig = rig("qwen2", 16, 2)) {
      int[] picks =
          rig.backend()
              .run(
                  List.of(
                      rig.random(3).slice(0, 3, SamplingParams.GREEDY),
                      rig.random(9).slice(0, 5, null),
                      rig.random(20).slice(0, 20, new SamplingParams(0, 7, 0.5f, 0.99)),
                      rig.random(4).slice(0, 4, new SamplingParams(2, 1, 1, 0.99)),
                      rig.random(5).slice(0, 5, new SamplingParams(2, 0, 1e-9f, 0.99)),
                      rig.random(6).slice(0, 6, new SamplingParams(1e-30f, 0, 1, 0.99))));
      assertThat(picks)
          .containsExactly(
              IntStream.range(0, 5).map(row -> Logits.likeliest(rig.logits(row))).toArray());
    }
  }

  /** Evenly spaced uniforms give each token its share to within one pick, and rounding. */
  @ParameterizedTest
  @CsvSource({
    "1, 0, 1",
    "0.3, 0, 1",
    "2, 0, 1",
    "1, 5, 1",
    "1, 0, 0.6",
    "0.7, 40, 0.9",
    "1, 9999, 1"
  })
  protected void drawsEachTokenAsOftenAsItsChance(float temperature, int topK, float topP) {
    try (Rig rig = rig("llama3", 16, 2)) {
      int[] picks = picks(rig, i -> new SamplingParams(temperature, topK, topP, (i + 0.5) / DRAWS));
      double[] chances =
          Logits.chances(rig.logits(0), new SamplingParams(temperature, topK, topP, 0));
      int[] counts = counts(picks, chances.length);
      assertThat(picks).isSorted();
      for (int id = 0; id < chances.length; id++) {
        assertThat((double) counts[id])
            .as("token %d", id)
            .isCloseTo(chances[id] * DRAWS, within(chances[id] == 0 ? 0 : 1.1));
      }
    }
  }

  @Test
  protected void drawsFairlyAcrossSeedsChoicesAndPositions() {
    try (Rig rig = rig("llama3", 16, 2)) {
      assertFair(rig, seed -> SamplingParams.at(1, new Sampling(1, 8, 1, seed, 0)));
      assertFair(rig, choice -> SamplingParams.at(1, new Sampling(1, 8, 1, 7, choice)));
      assertFair(rig, position -> SamplingParams.at(position, new Sampling(1, 8, 1, 7, 0)));
    }
  }

  @Test
  protected void drawsTheSameTokenWhateverItsRowAndWhateverCameBefore() {
    IntFunction<SamplingParams> seeded =
        seed -> SamplingParams.at(1, new Sampling(1, 50, 0.95f, seed, 0));
    try (Rig rig = rig("llama3", 16, 2)) {
      int[] forwards = picks(rig, seeded);
      int[] backwards = picks(rig, i -> seeded.apply(DRAWS - 1 - i));
      assertThat(Arrays.stream(backwards).boxed().toList().reversed())
          .isEqualTo(Arrays.stream(forwards).boxed().toList());
    }
  }

  /** Only hipBLAS rounds a row by the size of its batch. */
  private double selfTolerance(String model) {
    return device.kind() == DeviceKind.ROCM ? reference(model).tolerance() : 0;
  }

  private static void assertFair(Rig rig, IntFunction<SamplingParams> draws) {
    int[] picks = picks(rig, draws);
    double[] chances = Logits.chances(rig.logits(0), draws.apply(0));
    int[] counts = counts(picks, chances.length);
    for (int id = 0; id < chances.length; id++) {
      double expected = chances[id] * DRAWS;
      assertThat((double) counts[id])
          .as("token %d", id)
          .isCloseTo(expected, within(4 * Math.sqrt(expected)));
    }
  }

  /** Many draws after one and the same token. */
  private static int[] picks(Rig rig, IntFunction<SamplingParams> draws) {
    List<Text> texts = IntStream.range(0, Rig.MAX_SEQUENCES).mapToObj(_ -> rig.random(1)).toList();
    return IntStream.iterate(0, first -> first < DRAWS, first -> first + texts.size())
        .mapToObj(first ->
            IntStream.range(0, texts.size())
                .mapToObj(i -> texts.get(i).slice(0, 1, draws.apply(first + i)))
                .toList())
        .flatMapToInt(batch -> Arrays.stream(rig.backend().run(batch)))
        .toArray();
  }

  private static int[] counts(int[] picks, int vocabulary) {
    int[] counts = new int[vocabulary];
    Arrays.stream(picks).forEach(id -> counts[id]++);
    return counts;
  }

  private static double greatest(double[] distances) {
    return Arrays.stream(distances).max().orElseThrow();
  }

  private static Reference reference(String model) {
    return Reference.read(folder(model).resolve("reference.json"));
  }

  private static Path folder(String model) {
    return Reference.TESTDATA.resolve("models").resolve(model);
  }
}
