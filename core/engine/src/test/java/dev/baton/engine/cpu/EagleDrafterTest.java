package dev.baton.engine.cpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.baton.device.Device;
import dev.baton.device.host.HostDevice;
import dev.baton.engine.backend.Backend;
import dev.baton.engine.backend.BackendSettings;
import dev.baton.engine.backend.Slice;
import dev.baton.engine.draft.Progress;
import dev.baton.engine.draft.Trail;
import dev.baton.engine.draft.Wish;
import dev.baton.engine.stage.Layers;
import dev.baton.engine.stage.Placement;
import dev.baton.model.HeadConfig;
import dev.baton.model.HeadWeights;
import dev.baton.model.ModelFolder;
import dev.baton.model.Weights;
import dev.baton.protocol.Sampling;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.json.JsonMapper;

/** Against testdata/eagle3.py, which has neither a cache nor blocks, and computes in f32. */
class EagleDrafterTest {
  private static final Path FOLDERS =
      Path.of(System.getProperty("baton.root"), "testdata/drafters");
  private static final ModelFolder MODEL = ModelFolder.open(FOLDERS.resolve("model"));
  private static final BackendSettings SETTINGS = new BackendSettings(16, 10, 1, 160, 1, 160, 2);
  private static final int[] BLOCKS = {7, 2, 9, 0, 4, 1, 8, 3, 6, 5};

  /** Keys and values are bf16 here. */
  private static final float TOLERANCE = 0.08f;

  record Case(int[] text, int[] guesses, int[][] top, float[][] logits) {}

  @ParameterizedTest
  @CsvSource({"eagle3, 8", "eagle3, 4", "eagle3-speculators, 8"})
  void draftsAsPyTorchDoesWhereverTheModelIsSplit(String name, int layersInFirstStage) {
    Path folder = FOLDERS.resolve(name);
    Device host = new HostDevice();
    List<Placement> stages =
        Stream.of(0, layersInFirstStage)
            .filter(from -> from < 8)
            .map(from ->
                new Placement(host, new Layers(from, from == 0 ? layersInFirstStage : 8, 8)))
            .toList();
    try (Weights weights = MODEL.mapWeights();
        CpuBackend model = new CpuBackend(MODEL.config(), weights, stages, SETTINGS);
        EagleDrafter head =
            new EagleDrafter(
                HeadWeights.load(folder, HeadConfig.read(folder, MODEL.config()), weights),
                model,
                host,
                SETTINGS)) {
      Case[] cases = JsonMapper.shared().readValue(folder.resolve("reference.json"), Case[].class);
      assertThat(cases).hasSize(7).allSatisfy(expected -> check(model, head, expected));
    }
  }

  private static void check(Backend model, EagleDrafter head, Case expected) {
    int length = expected.text.length;
    int[] tokens = Arrays.copyOf(expected.text, length + expected.guesses.length);
    Slice prompt = new Slice(tokens, 0, length - 1, BLOCKS, null);
    model.run(List.of(prompt));
    head.follow(List.of(new Progress(prompt, 0, false, new Trail())));

    for (int guess = 0; guess < expected.guesses.length; guess++) {
      head.draft(
          List.of(new Wish(tokens, length, guess + 1, BLOCKS, Sampling.GREEDY, new Trail())));

      assertThat(tokens[length + guess]).isEqualTo(expected.guesses[guess]);
      for (int rank = 0; rank < expected.top[guess].length; rank++) {
        assertThat(head.lastLogits()[expected.top[guess][rank]])
            .isCloseTo(expected.logits[guess][rank], within(TOLERANCE));
      }
    }
  }
}
