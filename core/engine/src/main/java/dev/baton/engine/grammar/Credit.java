package dev.baton.engine.grammar;

/**
 * The work that one answer's grammar may still cause on the engine's thread. A unit is one step on
 * a stack, some tens of nanoseconds. What the cache already knows is free.
 */
final class Credit {
  /** Several times the first mask of the costliest schemas in use. */
  static final int MOST = 1 << 20;

  /** About a millisecond. */
  static final int PER_TOKEN = 1 << 15;

  /** An answer that has moved to this node earns for all its tokens in one step. */
  static final int MOST_IN_A_STEP = 1 << 24;

  private int left = MOST;
  private int leftInStep = MOST_IN_A_STEP;

  void beginStep() {
    leftInStep = MOST_IN_A_STEP;
  }

  void earn() {
    left = Math.min(MOST, left + PER_TOKEN);
  }

  void spend(int units) {
    left -= units;
    leftInStep -= units;
    if (left < 0 || leftInStep < 0) {
      throw new GrammarException(
          "the answer is nested too deeply, or fits too many of its schema's alternatives at once");
    }
  }
}
