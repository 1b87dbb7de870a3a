package dev.baton.engine.cost;

/** By what share recent passes have missed their predicted times. */
final class UsualError {
  /** In passes. */
  private static final int MEMORY = 64;

  /** A pause counts as at most so many usual errors. No margin would have covered it. */
  private static final double CLIP = 4;

  private static final double LEAST = 0.005;

  /** A normal error's standard deviation, over its mean size. */
  private static final double DEVIATION = 1.25;

  /** Only about one step in 500 may overrun, and a GPU's errors have a long tail. */
  private static final double SAFE_ERRORS = 7;

  /** For what no pass's time shows: the way from the engine to the client. */
  private static final double DELIVERY = 0.03;

  /** On a host so noisy that it needs more, smaller steps would not keep the limit either. */
  private static final double MAX_MARGIN = 1.5;

  private double mean = 0.03;

  void add(double error) {
    mean = Math.max(LEAST, mean + (Math.min(Math.abs(error), CLIP * mean) - mean) / MEMORY);
  }

  double deviation() {
    return DEVIATION * mean;
  }

  /** What a prediction is multiplied by, to be safe. */
  double margin() {
    return Math.min(MAX_MARGIN, 1 + DELIVERY + SAFE_ERRORS * mean);
  }
}
