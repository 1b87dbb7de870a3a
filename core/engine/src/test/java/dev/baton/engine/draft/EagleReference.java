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
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import tools.jackson.databind.json.JsonMapper;

/** What testdata/eagle3.py drafts. It has neither a cache nor blocks, and computes in f32. */
public final class EagleReference {
  public static final Path FOLDERS = Reference.TESTDATA.resolve("drafters");
  public static final ModelFolder MODEL = ModelFolder.open(FOLDERS.resolve("model"));
  public static final BackendSettings SETTINGS = new BackendSettings(16, 70, 1, 320, 16, 160, 2);

  private static final int CASES = 7;
  private static final int GUESSES = 4;

  record Case(int[] text, int[] guesses, int[][] top, float[][] logits) {}

  private final Backend model;
  private final EagleHead head;
  private final Drafter drafter;
  private final List<Case> cases;
  private final float[] logits;

  private EagleReference(Backend model, HeadWeights weights, EagleHead head, List<Case> cases) {
    this.model = model;
    this.head = head;
    this.cases = cases;
    drafter = new EagleDrafter(weights, head);
    logits = new float[weights.config().draftVocabSize()];
  }

  /**
   * Asserts that the named head makes PyTorch's guesses, for all texts in one batch over a pool of
   * NaN.
   *
   * @return the greatest distance of a logit from PyTorch's
   */
  public static double distance(
      String name, Backend model, Weights weights, Function<HeadWeights, EagleHead> open) {
    Path folder = FOLDERS.resolve(name);
    Case[] cases = JsonMapper.shared().readValue(folder.resolve("reference.json"), Case[].class);
    assertThat(cases).hasSize(CASES);
    HeadWeights own = HeadWeights.load(folder, HeadConfig.read(folder, MODEL.config()), weights);
    EagleReference reference = new EagleReference(model, own, open.apply(own), List.of(cases));
    try (Drafter drafter = reference.drafter) {
      drafter.regions().forEach(region -> Rig.fill(region, (byte) 0xff));
      drafter.warmUp();
      // A prompt, and then two steps that each reject a guess. A GPU replays the second.
      reference.compute(Integer.MAX_VALUE, 3, 0);
      reference.compute(3, 2, 1);
      reference.compute(2, 1, 1);
      return IntStream.range(0, GUESSES).mapToDouble(reference::distanceAt).max().orElseThrow();
    }
  }

  /** One pass over a range that is counted back from each text's end, and over wrong guesses. */
  private void compute(int fromEnd, int toEnd, int rejected) {
    List<Slice> pass = new ArrayList<>();
    List<Progress> progress = new ArrayList<>();
    for (int i = 0; i < CASES; i++) {
      int[] text = cases.get(i).text;
      int from = Math.max(0, text.length - fromEnd);
      int to = text.length - toEnd;
      if (from < to) {
        int[] tokens = Arrays.copyOf(Arrays.copyOf(text, to), to + rejected);
        int row = pass.stream().mapToInt(Slice::length).sum();
        pass.add(new Slice(tokens, from, to + rejected, blocks(i), null));
        progress.add(
            new Progress(
                new Slice(tokens, from, to, blocks(i), null), row, false, new DraftProgress()));
      }
    }
    model.run(pass);
    drafter.follow(progress);
  }

  /** Drafts up to one guess, and compares that one. */
  private double distanceAt(int guess) {
    List<DraftRequest> requests = new ArrayList<>();
    for (int i = 0; i < CASES; i++) {
      int[] text = cases.get(i).text;
      int[] tokens = Arrays.copyOf(text, text.length + GUESSES);
      requests.add(
          new DraftRequest(
              tokens, text.length, guess + 1, blocks(i), Sampling.GREEDY, new DraftProgress()));
    }
    drafter.draft(requests);
    double greatest = 0;
    for (int i = 0; i < CASES; i++) {
      Case expected = cases.get(i);
      assertThat(requests.get(i).tokens()[expected.text.length + guess])
          .isEqualTo(expected.guesses[guess]);
      head.readLogits(i, logits);
      for (int rank = 0; rank < expected.top[guess].length; rank++) {
        float logit = logits[expected.top[guess][rank]];
        greatest = Math.max(greatest, Math.abs(logit - expected.logits[guess][rank]));
      }
    }
    return greatest;
  }

  /** In no order, and among those of the other texts. */
  private static int[] blocks(int text) {
    return IntStream.of(7, 2, 9, 0, 4, 1, 8, 3, 6, 5).map(block -> block * CASES + text).toArray();
  }
}
