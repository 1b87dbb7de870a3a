package dev.baton.engine.cpu;

import dev.baton.model.block.Router;
import java.util.Arrays;

/**
 * The experts that a round's rows have chosen. Choice {@code row * topK + k} is a row's k-th best.
 * Once grouped, each choice has a slot, and an expert's slots are consecutive.
 */
final class Routing {
  /** Below any probability. */
  private static final float TAKEN = -1;

  private final Router router;
  private final int experts;
  private final Matrix spare;

  // By choice.
  private final int[] chosen;
  private final float[] weights;
  private final int[] slots;

  private final int[] rowOfSlot;
  private final int[] counts;
  private final int[] nextSlots;

  Routing(Router router, Workspace space) {
    this.router = router;
    experts = router.weight().rows();
    spare = space.spare(Lanes.LANES);
    chosen = new int[Round.MAX_ROWS * router.topK()];
    weights = new float[chosen.length];
    slots = new int[chosen.length];
    rowOfSlot = new int[chosen.length];
    counts = new int[experts];
    nextSlots = new int[experts];
  }

  int topK() {
    return router.topK();
  }

  /** It overwrites the logits. Even NaN among them gives different, valid experts. */
  void choose(long logits, int row, int worker) {
    int padded = Lanes.padded(experts);
    Raw.fill(logits, experts, padded, Float.NEGATIVE_INFINITY);
    RowMath.exp(logits, RowMath.max(logits, padded), 1, logits, padded);
    float total = router.renormalize() ? 0 : RowMath.sum(logits, padded, spare.row(worker));
    int first = row * topK();
    for (int choice = first; choice < first + topK(); choice++) {
      chosen[choice] = greatest(logits);
      weights[choice] = Raw.get(logits, chosen[choice]);
      Raw.set(logits, chosen[choice], TAKEN);
      total += router.renormalize() ? weights[choice] : 0;
    }
    for (int choice = first; choice < first + topK(); choice++) {
      weights[choice] /= total;
    }
  }

  /** Gives the choices of the first so many rows their slots. */
  void group(int rows) {
    Arrays.fill(counts, 0);
    for (int choice = 0; choice < rows * topK(); choice++) {
      counts[chosen[choice]]++;
    }
    for (int expert = 0, slot = 0; expert < experts; slot += counts[expert++]) {
      nextSlots[expert] = slot;
    }
    for (int choice = 0; choice < rows * topK(); choice++) {
      slots[choice] = nextSlots[chosen[choice]]++;
      rowOfSlot[slots[choice]] = choice / topK();
    }
  }

  int slotsOf(int expert) {
    return counts[expert];
  }

  int[] rowOfSlot() {
    return rowOfSlot;
  }

  int slot(int choice) {
    return slots[choice];
  }

  float weight(int choice) {
    return weights[choice];
  }

  private int greatest(long probabilities) {
    int best = 0;
    float most = Raw.get(probabilities, 0);
    for (int expert = 1; expert < experts; expert++) {
      float probability = Raw.get(probabilities, expert);
      if (probability > most || most == TAKEN) {
        best = expert;
        most = probability;
      }
    }
    return best;
  }
}
