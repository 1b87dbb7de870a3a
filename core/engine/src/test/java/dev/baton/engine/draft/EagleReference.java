package dev.baton.engine.draft;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.engine.backend.Backend;
import dev.baton.engine.backend.BackendSettings;
import dev.baton.engine.backend.Reference;
import dev.baton.engine.backend.Rig;
import dev.baton.engine.backend.Slice;
import dev.baton.model.HeadConfig;
import dev.baton.model.HeadWeights;
import dev.baton.model.ModelFolder;
import dev.baton.model.Weights;
import dev.baton.protocol.Sampling;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import tools.jackson.databind.json.JsonMapper;

/** What testdata/eagle3.py drafts. It has neither a cache nor blocks, and computes in f32. */
public final class EagleReference {
  public static final Path FOLDERS = Reference.TESTDATA.resolve("drafters");
  public static final ModelFolder MODEL = ModelFolder.open(FOLDERS.resolve("model"));
  public static final BackendSettings SETTINGS = new BackendSettings(16, 10, 1, 160, 1, 160, 2);
  private static final int[] BLOCKS = {7, 2, 9, 0, 4, 1, 8, 3, 6, 5};

  record Case(int[] text, int[] guesses, int[][] top, float[][] logits) {}

  private final Backend model;
  private final EagleHead head;
  private final Drafter drafter;
  private final float[] logits;

  private EagleReference(Backend model, HeadWeights weights, EagleHead head) {
    this.model = model;
    this.head = head;
    drafter = new EagleDrafter(weights, head);
    logits = new float[weights.config().draftVocabSize()];
  }

  /**
   * Asserts that the named head makes PyTorch's guesses, over a pool of NaN.
   *
   * @return the greatest distance of a logit from PyTorch's
   */
  public static double distance(
      String name, Backend model, Weights weights, Function<HeadWeights, EagleHead> open) {
    Path folder = FOLDERS.resolve(name);
    Case[] cases = JsonMapper.shared().readValue(folder.resolve("reference.json"), Case[].class);
    assertThat(cases).hasSize(7);
    HeadWeights own = HeadWeights.load(folder, HeadConfig.read(folder, MODEL.config()), weights);
    EagleReference reference = new EagleReference(model, own, open.apply(own));
    try (Drafter drafter = reference.drafter) {
      drafter.regions().forEach(region -> Rig.fill(region, (byte) 0xff));
      return Arrays.stream(cases).mapToDouble(reference::distance).max().orElseThrow();
    }
  }

  private double distance(Case expected) {
    int length = expected.text.length;
    int[] tokens = Arrays.copyOf(expected.text, length + expected.guesses.length);
    Slice prompt = new Slice(tokens, 0, length - 1, BLOCKS, null);
    model.run(List.of(prompt));
    drafter.follow(List.of(new Progress(prompt, 0, false, new Trail())));
    double greatest = 0;
    for (int guess = 0; guess < expected.guesses.length; guess++) {
      drafter.draft(
          List.of(new Wish(tokens, length, guess + 1, BLOCKS, Sampling.GREEDY, new Trail())));
      assertThat(tokens[length + guess]).isEqualTo(expected.guesses[guess]);
      head.readLogits(0, logits);
      for (int rank = 0; rank < expected.top[guess].length; rank++) {
        float logit = logits[expected.top[guess][rank]];
        greatest = Math.max(greatest, Math.abs(logit - expected.logits[guess][rank]));
      }
    }
    return greatest;
  }
}
