package dev.baton.engine.backend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.baton.device.Device;
import dev.baton.engine.Backends;
import dev.baton.engine.backend.Rig.Text;
import dev.baton.engine.stage.Layers;
import dev.baton.engine.stage.Placement;
import dev.baton.engine.stage.Split;
import dev.baton.model.ModelFolder;
import dev.baton.model.Weights;
import dev.baton.protocol.Logprobs;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A model in stages computes what it does whole. */
public abstract class StageContract {
  private static final int BLOCK_SIZE = 16;

  /** What a back end made of the same passes. */
  private record Outcome(List<float[]> logits, List<Integer> picks, List<Logprobs> scores) {}

  /** One for each stage, which may be the same instance. The test closes them. */
  protected abstract List<Device> openDevices(int stages);

  /** Enough for the ring's slots to be used again. */
  protected abstract int promptLength();

  /** In log-probability. */
  protected abstract double tolerance();

  protected Backend open(Weights weights, List<Placement> stages, BackendSettings settings) {
    return Backends.open(weights, stages, settings);
  }

  @Test
  protected void twoStagesAgreeWithOneOnATiedHead() {
    assertAgreement("models/llama3", "0,1", "1,1");
  }

  @Test
  protected void threeUnevenStagesAgreeWithOne() {
    assertAgreement("drafters/model", "0,1,2", "1,6,1");
  }

  @Test
  protected void aStageMayLackTheLayersOfACacheGroup() {
    assertAgreement("models/gemma3", "0,1,2", "2,3,1");
  }

  protected final void assertAgreement(String folder, String indices, String split) {
    ModelFolder model = ModelFolder.open(Reference.TESTDATA.resolve(folder));
    int total = model.config().layers();
    List<Layers> layers = Split.parse(indices, split).over(total);
    List<Device> devices = openDevices(layers.size());
    try {
      Outcome whole = run(model, Placement.whole(devices.getFirst(), total));
      Outcome staged =
          run(
              model,
              IntStream.range(0, layers.size())
                  .mapToObj(i -> new Placement(devices.get(i), layers.get(i)))
                  .toList());
      assertThat(staged.scores).hasSize(promptLength() + 3);
      for (int at = 0; at < staged.scores.size(); at++) {
        assertThat((double) staged.scores.get(at).chosen())
            .isCloseTo(whole.scores.get(at).chosen(), within(tolerance()));
      }
      assertThat(staged.logits).hasSize(6);
      for (int row = 0; row < staged.logits.size(); row++) {
        assertThat(Logits.distance(staged.logits.get(row), whole.logits.get(row)))
            .isBetween(0.0, tolerance());
        assertThat(staged.picks.get(row)).isEqualTo(Logits.likeliest(staged.logits.get(row)));
      }
    } finally {
      devices.stream().distinct().forEach(Device::close);
    }
  }

  private static Slice scored(Slice slice) {
    Scoring scoring = new Scoring(0, slice.to() - 1, 0);
    return new Slice(slice.tokens(), 0, slice.to(), slice.tables(), slice.draw(), scoring);
  }

  /** A pass of several micro-batches, with draws in the first and the last, and then one of one. */
  private Outcome run(ModelFolder model, List<Placement> stages) {
    int length = promptLength();
    int blocks = length / BLOCK_SIZE + 3;
    int[] tokens = new Random(0).ints(length + 1, 0, model.config().vocabSize()).toArray();
    BackendSettings settings =
        new BackendSettings(BLOCK_SIZE, blocks, 0.9, length + 6, 3, length + 1, 2)
            .withOneTable(blocks);
    Outcome outcome = new Outcome(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    try (Weights weights = model.mapWeights();
        Backend backend = open(weights, stages, settings)) {
      assertThat(backend.regions().stream().map(region -> region.buffer().device()).distinct())
          .containsExactlyElementsOf(Placement.devices(stages));
      KvLayout layout = backend.layout();
      Text first = new Text(Arrays.copyOfRange(tokens, 1, 5), new int[] {1}, layout);
      Text prompt = new Text(tokens, IntStream.range(2, blocks).toArray(), layout);
      Text last = new Text(Arrays.copyOfRange(tokens, 5, 9), new int[] {0}, layout);
      for (boolean prefill : List.of(true, false)) {
        List<Slice> batch =
            Stream.of(first, prompt, last)
                .map(t ->
                    prefill
                        ? scored(t.slice(0, t.length() - 1, SamplingParams.GREEDY))
                        : t.slice(t.length() - 1, t.length(), SamplingParams.GREEDY))
                .toList();
        Samples samples = backend.forward(batch).sample(List.of()).await();
        outcome.scores.addAll(samples.scores());
        int[] picks = samples.tokens();
        for (int row = 0; row < picks.length; row++) {
          outcome.picks.add(picks[row]);
          outcome.logits.add(new float[model.config().vocabSize()]);
          backend.readLogits(row, outcome.logits.getLast());
        }
      }
    }
    return outcome;
  }
}
