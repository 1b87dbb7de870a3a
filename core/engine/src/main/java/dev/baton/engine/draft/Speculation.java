package dev.baton.engine.draft;

/**
 * A drafter, and what its guesses cost. Costs are shares of a pass of one position. They are fixed
 * and not timed, so that a draft's length follows from the tokens and the batch alone.
 *
 * @param rowCost what each further position adds to a pass of the model
 * @param guessCost what the drafter takes to make one guess
 */
public record Speculation(Drafter drafter, double rowCost, double guessCost)
    implements AutoCloseable {
  /** With the token before them, they make the eight rows that kernels' tiles favour. */
  public static final int MAX_GUESSES = 7;

  /**
   * Each guess is verified in a slice of its own. A back end takes so many more than there are
   * sequences, so that a full batch can still guess.
   */
  public static final int EXTRA_SLICES = 16;

  /**
   * The number of guesses that gives a sequence the most tokens for its time. The fuller a pass is,
   * the less of it waits for memory, and the surer a guess has to be.
   *
   * @param odds that a guess is right if those before it are
   * @param rows positions in the pass without any guesses
   */
  public int bestLength(double odds, int rows) {
    double plain = (1 + rowCost * (rows - 1)) / rows;
    int best = 0;
    double bestRate = 1 / plain;
    double tokens = 1;
    for (int guesses = 1; guesses <= MAX_GUESSES; guesses++) {
      tokens = 1 + odds * tokens;
      double rate = tokens / (plain + guesses * (rowCost + guessCost * plain));
      if (rate > bestRate) {
        best = guesses;
        bestRate = rate;
      }
    }
    return best;
  }

  @Override
  public void close() {
    drafter.close();
  }
}
