package dev.baton.engine.backend;

import dev.baton.engine.backend.Reference.Case;
import dev.baton.engine.backend.Rig.Text;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Leads a back end along a reference's answers, all in one batch. */
public final class Agreement {
  private final Rig rig;
  private final List<Case> cases;
  private final List<Text> texts;

  /** Computes each prompt but for its last token. */
  public Agreement(Rig rig, Reference reference) {
    this.rig = rig;
    cases = reference.cases();
    texts =
        cases.stream()
            .map(c ->
                rig.place(
                    IntStream.concat(Arrays.stream(c.prompt()), Arrays.stream(c.answer()))
                        .toArray()))
            .toList();
    for (int i = 0; i < cases.size(); i++) {
      rig.prefill(texts.get(i), cases.get(i).prompt().length - 1);
    }
  }

  /**
   * Puts another request's block in the middle of each prompt. Swapping two of a prompt's own would
   * prove nothing, since keys carry their positions.
   */
  public void swapBlocks() {
    int blockSize = rig.backend().layout().blockSize();
    Text other = rig.random(2 * blockSize);
    rig.prefill(other, other.length());
    for (int i = 0; i < cases.size(); i++) {
      int middle = cases.get(i).prompt().length / 2 / blockSize;
      rig.copyBlock(other.blocks()[1], texts.get(i).blocks()[middle]);
    }
  }

  /** For each case, the greatest difference in log-probability from transformers in f32. */
  public double[] distances() {
    double[] distances = new double[cases.size()];
    int steps = cases.stream().mapToInt(c -> c.answer().length).max().orElseThrow();
    for (int step = 0; step < steps; step++) {
      advance(step, distances);
    }
    return distances;
  }

  private void advance(int step, double[] distances) {
    int[] running =
        IntStream.range(0, cases.size()).filter(i -> step < cases.get(i).answer().length).toArray();
    rig.backend().run(Arrays.stream(running).mapToObj(i -> slice(i, step)).toList());
    for (int row = 0; row < running.length; row++) {
      int i = running[row];
      distances[i] = Math.max(distances[i], cases.get(i).distance(step, rig.logits(row)));
    }
  }

  private Slice slice(int index, int step) {
    int to = cases.get(index).prompt().length + step;
    return texts.get(index).slice(to - 1, to, SamplingParams.GREEDY);
  }
}
