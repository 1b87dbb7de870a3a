package dev.baton.engine.cost;

import dev.baton.protocol.cost.ChunkOverhead;
import dev.baton.protocol.cost.Curve;
import dev.baton.protocol.cost.Curve.Point;
import dev.baton.protocol.cost.PassShape;
import dev.baton.protocol.cost.StepTimes;
import java.util.Arrays;
import java.util.function.DoubleUnaryOperator;

/**
 * The few factors by which calibrated step times may be wrong. Each curve of rows has one at 1, 4,
 * 16 and so on, blended in between, so its stairs are kept. Each kind of attention has one.
 */
record Corrections(StepTimes calibrated) {
  /** Up to 4,096 rows. */
  private static final int KNOTS = 7;

  // Where each lies in an array of factors.
  private static final int DECODE_PASS = 0;
  private static final int PROMPT_PASS = KNOTS;
  private static final int DECODE_ATTENTION = 2 * KNOTS;
  private static final int PROMPT_ATTENTION = DECODE_ATTENTION + 1;
  private static final int CHUNK_OVERHEAD = PROMPT_ATTENTION + 1;
  static final int COUNT = CHUNK_OVERHEAD + 1;

  /** How two factors are expected to vary together, before any pass has been seen. */
  static double covariance(int one, int other) {
    double common = 0.2 * 0.2;
    if (one >= DECODE_ATTENTION || other >= DECODE_ATTENTION) {
      return common + (one == other ? 0.4 * 0.4 : 0);
    }
    double sameCurve = one / KNOTS == other / KNOTS ? 1 : 0.6;
    return common + 0.15 * 0.15 * sameCurve * Math.pow(0.6, Math.abs(one % KNOTS - other % KNOTS));
  }

  StepTimes apply(double[] factors) {
    ChunkOverhead overhead = calibrated.chunkOverhead();
    return new StepTimes(
        scaled(calibrated.decodePass(), rows -> blend(factors, DECODE_PASS, rows)),
        scaled(calibrated.promptPass(), rows -> blend(factors, PROMPT_PASS, rows)),
        scaled(calibrated.decodeAttention(), _ -> factors[DECODE_ATTENTION]),
        scaled(calibrated.promptAttention(), _ -> factors[PROMPT_ATTENTION]),
        new ChunkOverhead(
            scaled(overhead.near(), _ -> factors[CHUNK_OVERHEAD]),
            scaled(overhead.far(), _ -> factors[CHUNK_OVERHEAD]),
            overhead.farPosition()));
  }

  /**
   * Fills {@code millis} with the calibrated part of a pass's time that each factor multiplies.
   *
   * @param corrected the step times that predicted it
   */
  void split(PassShape shape, StepTimes corrected, double[] millis) {
    Arrays.fill(millis, 0);
    int rows = shape.rows();
    int draws = shape.draws();
    if (rows == draws) {
      spread(millis, DECODE_PASS, rows, calibrated.decodePass().millis(rows));
    } else {
      spread(millis, PROMPT_PASS, rows, calibrated.promptPass().millis(rows));
      if (corrected.headMillis(draws) > 0) {
        int head = corrected.headMillis(draws) > corrected.headMillis(1) ? draws : 1;
        spread(millis, DECODE_PASS, head, calibrated.decodePass().millis(head));
        spread(millis, PROMPT_PASS, head, -calibrated.promptPass().millis(head));
      }
    }
    millis[DECODE_ATTENTION] =
        calibrated.streamAttentionMillis(shape.streams(), shape.streamTokens());
    for (PassShape.Chunk chunk : shape.chunks()) {
      double overhead = calibrated.chunkOverhead().millis(chunk.rows(), chunk.from());
      millis[CHUNK_OVERHEAD] += overhead;
      millis[PROMPT_ATTENTION] +=
          calibrated.chunkAttentionMillis(chunk.from(), chunk.to()) - overhead;
    }
  }

  private static void spread(double[] millis, int curve, int rows, double whole) {
    double knot = knot(rows);
    int below = Math.min((int) knot, KNOTS - 2);
    millis[curve + below] += whole * (below + 1 - knot);
    millis[curve + below + 1] += whole * (knot - below);
  }

  private static double blend(double[] factors, int curve, double rows) {
    double knot = knot(rows);
    int below = Math.min((int) knot, KNOTS - 2);
    return factors[curve + below] * (below + 1 - knot)
        + factors[curve + below + 1] * (knot - below);
  }

  /** Strict, so that a simulation takes the same course on every processor. */
  private static double knot(double rows) {
    return Math.clamp(StrictMath.log(rows) / StrictMath.log(4), 0, KNOTS - 1);
  }

  private static Curve scaled(Curve curve, DoubleUnaryOperator factor) {
    return new Curve(
        curve.points().stream()
            .map(at -> new Point(at.tokens(), at.millis() * factor.applyAsDouble(at.tokens())))
            .toList());
  }
}
