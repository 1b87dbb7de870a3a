package dev.baton.routing.load;

import dev.baton.protocol.cost.Curve;
import dev.baton.protocol.cost.StepTimes;
import org.jspecify.annotations.Nullable;

/**
 * The step times by which nodes are compared: the fastest node's, for every node that is about as
 * fast. By their own times, which are noisy, equal nodes would never take turns.
 */
final class SharedTimes {
  /** For workers that publish none. These are roughly an 8B model's on a GPU. */
  static final StepTimes ASSUMED =
      new StepTimes(
          Curve.line(120, 1),
          Curve.line(256, 5),
          Curve.line(30_720, 1),
          Curve.line(26_000, 5.0 / 256));

  /** A node that takes this many times as long has other hardware, and keeps its own times. */
  private static final double OTHER_HARDWARE = 2;

  private static final int PROBE_TOKENS = 512;

  private @Nullable Load fastest;
  private StepTimes times = ASSUMED;
  private double probeMillis;

  /** What tells a fast node from a slow one. */
  static double probeMillis(StepTimes times) {
    return times.promptMillis(0, PROBE_TOKENS);
  }

  void reported(Load node, StepTimes own) {
    double millis = probeMillis(own);
    if (fastest == null || node.equals(fastest) || millis < probeMillis) {
      fastest = node;
      times = own;
      probeMillis = millis;
    }
  }

  void left(Load node) {
    if (node.equals(fastest)) {
      fastest = null;
    }
  }

  StepTimes inPlaceOf(StepTimes own, double ownProbeMillis) {
    return ownProbeMillis < OTHER_HARDWARE * probeMillis ? times : own;
  }
}
