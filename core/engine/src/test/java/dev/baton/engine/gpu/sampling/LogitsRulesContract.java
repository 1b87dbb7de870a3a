package dev.baton.engine.gpu.sampling;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.baton.device.Device;
import dev.baton.engine.Backends;
import dev.baton.engine.backend.Backend;
import dev.baton.engine.backend.BackendSettings;
import dev.baton.engine.backend.LogitBias;
import dev.baton.engine.backend.LogitsRules;
import dev.baton.engine.backend.Samples;
import dev.baton.engine.backend.SamplingParams;
import dev.baton.engine.backend.Scoring;
import dev.baton.engine.backend.Slice;
import dev.baton.engine.backend.TokenMask;
import dev.baton.engine.cpu.CpuSampling;
import dev.baton.engine.cpu.HostSampler;
import dev.baton.engine.gpu.sampling.RandomRules.Pass;
import dev.baton.engine.gpu.sampling.Rows.Row;
import dev.baton.model.ConfigFile;
import dev.baton.model.DType;
import dev.baton.model.JsonFile;
import dev.baton.model.Weights;
import dev.baton.protocol.Logprobs;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A back end's whole sampling step, against the CPU's on the very same logits. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class LogitsRulesContract {
  /** More than a head takes at a time, on either kind of device. */
  private static final int PROMPT = 270;

  private static final int BLOCK = 16;
  private static final int BLOCKS = 64;

  private final int vocabulary;
  private final int rows;
  private final Supplier<Device> opener;
  private final HostSampler host;
  private Device device;
  private Weights weights;
  private Backend backend;

  LogitsRulesContract(int vocabulary, int rows, Supplier<Device> opener) {
    this.vocabulary = vocabulary;
    this.rows = rows;
    this.opener = opener;
    host = new HostSampler(vocabulary);
  }

  @BeforeAll
  void open() {
    device = opener.get();
    Map<String, ?> config =
        Map.of(
            "model_type", "llama",
            "num_hidden_layers", 1,
            "hidden_size", 64,
            "intermediate_size", 64,
            "num_attention_heads", 1,
            "vocab_size", vocabulary);
    weights = ConfigFile.of(JsonFile.of(config)).randomWeights(DType.BF16);
    backend =
        Backends.open(
            weights, device, new BackendSettings(BLOCK, BLOCKS, 0.9, PROMPT + 1, rows, 512, 1));
  }

  @AfterAll
  void close() {
    if (backend != null) {
      backend.close();
      weights.close();
      device.close();
    }
  }

  @Test
  void agreesWithTheCpuOnRandomMixesOfEveryAdjustment() {
    RandomRules random = new RandomRules(vocabulary, 2 * rows, 1);
    int differing = 0;
    int passes = 6;
    try (CpuSampling cpu = new CpuSampling(vocabulary, rows)) {
      for (int i = 0; i < passes; i++) {
        Pass pass = random.next(rows);
        backend.run(pass.slices());
        float[][] original = logits();
        float[][] changed = logits();
        int[] expected = cpu.sample(pass.slices(), pass.rules(), changed).tokens();
        Samples samples = sample(pass.slices(), pass.rules());

        float[][] own = logits();
        for (int row = 0; row < rows; row++) {
          assertThat(Arrays.mismatch(own[row], changed[row])).as("row %d", row).isEqualTo(-1);
          if (samples.tokens()[row] != expected[row]) {
            differing++; // Sums round differently, so a draw at a token's very edge may.
            Row edge = new Row(changed[row], pass.slices().get(row).draw());
            Chances.assertRight(new Rows(List.of(edge)), new int[] {samples.tokens()[row]});
          }
        }
        Iterator<Logprobs> reports = samples.logprobs().iterator();
        for (LogitsRules rules : pass.rules()) {
          if (rules.topLogprobs() != null) {
            assertRight(
                reports.next(),
                original[rules.row()],
                samples.tokens()[rules.row()],
                rules.topLogprobs());
          }
        }
        assertThat(reports).isExhausted();
      }
    }
    assertThat(differing).isLessThanOrEqualTo(passes * rows / 50);
  }

  @Test
  void aRowGetsTheSameBitsWhateverItsNeighboursAskFor() {
    Pass pass = new RandomRules(vocabulary, 2 * rows, 2).next(rows);
    Samples together = sample(pass.slices(), pass.rules());
    List<Logprobs> alone = new ArrayList<>();
    for (LogitsRules rules : pass.rules()) {
      Samples own = sample(pass.slices(), List.of(rules));
      assertThat(own.tokens()[rules.row()]).isEqualTo(together.tokens()[rules.row()]);
      alone.addAll(own.logprobs());
    }
    assertThat(alone).isNotEmpty().isEqualTo(together.logprobs());
  }

  /**
   * The odds are 0.40, a forbidden 0.35 and 0.25. A cut before the mask would leave only the first.
   */
  @ParameterizedTest
  @CsvSource({"2, 1, 0", "0, 0.7, 0", "0, 1, 0.6"})
  void theMaskComesBeforeTopKTopPAndMinP(int topK, float topP, float minP) {
    IntFunction<List<Slice>> batch =
        row ->
            List.of(
                new Slice(
                    new int[1],
                    0,
                    1,
                    new int[1],
                    new SamplingParams(1, topK, topP, minP, (row + 0.5) / 13)));
    backend.run(batch.apply(0));
    float[] logits = logits(0);
    Map<Integer, Float> bias = new HashMap<>();
    Map.of(1, 0.40, 2, 0.35, 3, 0.25)
        .forEach((id, odds) -> bias.put(id, (float) (60 + Math.log(odds) - logits[id])));
    TokenMask mask = TokenMask.empty(vocabulary);
    mask.setAll(true);
    mask.set(2, false);
    List<LogitsRules> rules = List.of(new LogitsRules(0, LogitBias.of(bias), null, mask, null));

    assertThat(IntStream.range(0, 13).map(i -> sample(batch.apply(i), rules).tokens()[0]))
        .containsExactly(1, 1, 1, 1, 1, 1, 1, 1, 3, 3, 3, 3, 3);
  }

  @Test
  void aChunkIsScoredInOnePassBesideADraw() {
    int[] tokens = new Random(1).ints(PROMPT + 1, 0, vocabulary).toArray();
    int[][] tables = {IntStream.range(1, BLOCKS).toArray()};
    Slice decoding = new Slice(new int[1], 0, 1, new int[1], SamplingParams.GREEDY);
    Slice scored = new Slice(tokens, 0, PROMPT, tables, null, new Scoring(2, PROMPT, 3));
    LogitsRules asks = new LogitsRules(0, LogitBias.of(Map.of()), null, null, 1);
    Samples samples = sample(List.of(decoding, scored), List.of(asks));

    assertRight(samples.logprobs().getFirst(), logits(0), samples.tokens()[0], 1);
    assertThat(samples.scores()).hasSize(PROMPT - 2);
    for (int at : new int[] {2, 129, 130, 257, 258, PROMPT - 1}) {
      backend.run(List.of(new Slice(tokens, at, at + 1, tables, SamplingParams.GREEDY)));
      Logprobs expected = host.logprobs(logits(0), tokens[at + 1], 3);
      Logprobs score = samples.scores().get(at - 2);
      assertThat(score.chosen()).isCloseTo(expected.chosen(), within(0.01f));
      assertThat(score.top().getLast().logprob())
          .isCloseTo(expected.top().getLast().logprob(), within(0.01f));
    }
  }

  private void assertRight(Logprobs actual, float[] logits, int chosen, int alternatives) {
    assertThat(actual)
        .usingRecursiveComparison()
        .withEqualsForType((a, b) -> Math.abs(a - b) < 1e-5, Float.class)
        .isEqualTo(host.logprobs(logits, chosen, alternatives));
  }

  private Samples sample(List<Slice> slices, List<LogitsRules> rules) {
    return backend.forward(slices).sample(rules).await();
  }

  private float[][] logits() {
    return IntStream.range(0, rows).mapToObj(this::logits).toArray(float[][]::new);
  }

  private float[] logits(int row) {
    float[] logits = new float[vocabulary];
    backend.readLogits(row, logits);
    return logits;
  }
}
