package dev.baton.engine.draft;

/** How well one sequence's recent guesses have done. */
public final class Acceptance {
  /** Counts as one guess. It is hopeful, since only a guess that is tried can correct it. */
  private static final double PRIOR = 0.8;

  /** What is left of the record after each draft. */
  private static final double KEPT_AFTER_DRAFT = 0.85;

  /** And after a step without one, so that a hopeless text gets a guess every few dozen tokens. */
  private static final double KEPT_AFTER_REST = 0.99;

  private double hits;
  private double misses;

  /** That the next guess is right, if those before it are. */
  public double odds() {
    return (hits + PRIOR) / (hits + misses + 1);
  }

  /** Guesses after the first wrong one were never put to the test. */
  public void record(int drafted, int accepted) {
    double kept = drafted == 0 ? KEPT_AFTER_REST : KEPT_AFTER_DRAFT;
    hits = hits * kept + accepted;
    misses = misses * kept + (accepted < drafted ? 1 : 0);
  }
}
