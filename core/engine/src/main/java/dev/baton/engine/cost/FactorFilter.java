package dev.baton.engine.cost;

import static dev.baton.engine.cost.Corrections.COUNT;

import java.util.Arrays;

/**
 * A Kalman filter for the {@link Corrections}. They drift mostly together, so what one size of pass
 * shows carries over to the sizes that are not being run. Errors are shares of a pass's time.
 */
final class FactorFilter {
  // How far the factors drift in a pass, together and each by itself.
  private static final double COMMON_DRIFT = 0.002;
  private static final double OWN_DRIFT = 0.002;

  /** In standard deviations. A pause of the garbage collector counts for no more than this. */
  private static final double OUTLIER = 2;

  /** So many far outliers in a row, on one side, are a change: another process on the card, say. */
  private static final int CHANGE = 4;

  /**
   * In standard deviations. A GPU at its power limit swings its clock in waves of several passes,
   * and starting over at each would let the factors of unused sizes wander by half.
   */
  private static final double FAR_OUTLIER = 6;

  /**
   * The share of a factor's excess that a pass forgets. A size that once seemed slow is avoided,
   * and would otherwise never be tried again.
   */
  private static final double FORGIVENESS = 1.0 / 4096;

  private static final double LEAST_FACTOR = 0.02;

  private final double[] factors = new double[COUNT];
  private final double[][] covariance = new double[COUNT][COUNT];
  private final double[] gain = new double[COUNT];

  /** Negative for passes that were too fast. */
  private int outliers;

  FactorFilter() {
    Arrays.fill(factors, 1);
    startOver();
  }

  /** The filter's own array. */
  double[] factors() {
    return factors;
  }

  /**
   * @param weights how much the pass's predicted time grows with each factor
   * @param error by how much it took longer than predicted
   * @param noise the usual size of that
   */
  void update(double[] weights, double error, double noise) {
    double variance = noise * noise;
    double weight = 0;
    double level = 0;
    for (int i = 0; i < COUNT; i++) {
      gain[i] = 0;
      for (int j = 0; j < COUNT; j++) {
        gain[i] += covariance[i][j] * weights[j];
      }
      variance += weights[i] * gain[i];
      weight += weights[i];
      level += weights[i] * factors[i];
    }
    double deviations = Math.abs(error) / Math.sqrt(variance);
    variance *= Math.max(1, deviations / OUTLIER);
    double usual = Math.max(1, level / weight);
    for (int i = 0; i < COUNT; i++) {
      factors[i] = Math.max(LEAST_FACTOR, factors[i] + gain[i] * error / variance);
      factors[i] -= FORGIVENESS * Math.max(0, factors[i] - usual);
    }
    for (int i = 0; i < COUNT; i++) {
      for (int j = 0; j < COUNT; j++) {
        covariance[i][j] +=
            COMMON_DRIFT * COMMON_DRIFT * factors[i] * factors[j] - gain[i] * gain[j] / variance;
      }
      // A factor that no pass touches must not grow ever more unsure.
      if (covariance[i][i] < factors[i] * factors[i]) {
        covariance[i][i] += OWN_DRIFT * OWN_DRIFT * factors[i] * factors[i];
      }
    }
    countOutliers(deviations > FAR_OUTLIER ? (int) Math.signum(error) : 0);
  }

  private void countOutliers(int side) {
    outliers = side * outliers > 0 ? outliers + side : side;
    if (Math.abs(outliers) == CHANGE) {
      startOver();
    }
  }

  private void startOver() {
    outliers = 0;
    for (int i = 0; i < COUNT; i++) {
      for (int j = 0; j < COUNT; j++) {
        covariance[i][j] = Corrections.covariance(i, j) * factors[i] * factors[j];
      }
    }
  }
}
