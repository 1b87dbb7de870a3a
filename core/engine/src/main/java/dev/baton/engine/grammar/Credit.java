package dev.baton.engine.grammar;

/**
 * The work that one answer's grammar may still cause on the engine's thread. A unit is one step on
 * a stack, about 100 ns. What the cache already knows is free.
 */
final class Credit {
  /** The costliest mask of a schema from Pydantic or Zod takes about a fiftieth. */
  static final int MOST = 1 << 19;

  static final int PER_TOKEN = 1 << 14;

  /** An answer that has moved to this node earns for all its tokens in one step. */
  private static final int MOST_IN_A_STEP = 1 << 23;

  private int left;
  private int leftInStep = MOST_IN_A_STEP;

  Credit() {
    this(MOST);
  }

  Credit(int units) {
    left = units;
  }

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
      throw GrammarException.tooCostly();
    }
  }
}
