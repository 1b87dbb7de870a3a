package dev.baton.engine.gpu.experts;

import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.IntStream;

/**
 * A mixture of experts in plain arithmetic, which says what the kernels should give. The matrices
 * and the strides are as in {@link ExpertCall}.
 */
@SuppressWarnings("ArrayRecordComponent")
record HostExperts(
    ExpertShape shape,
    float[] router,
    float[] gateUp,
    int gateUpStride,
    float[] down,
    int downStride) {

  /** The weighted sum of the outputs of each row's experts, times {@code scale}. */
  float[] apply(float[] input, float scale) {
    int hidden = shape.hidden();
    float[] output = new float[input.length];
    IntStream.range(0, input.length / hidden)
        .parallel()
        .forEach(row -> {
          double[] sums = mix(Arrays.copyOfRange(input, row * hidden, (row + 1) * hidden));
          for (int i = 0; i < hidden; i++) {
            output[row * hidden + i] = (float) (scale * sums[i]);
          }
        });
    return output;
  }

  private double[] mix(float[] row) {
    double[] logits =
        IntStream.range(0, shape.experts()).mapToDouble(id -> dot(router, id, row)).toArray();
    int[] ranked =
        IntStream.range(0, shape.experts())
            .boxed()
            .sorted(Comparator.comparingDouble(id -> -logits[id]))
            .mapToInt(id -> id)
            .toArray();
    double[] odds =
        Arrays.stream(ranked).mapToDouble(id -> Math.exp(logits[id] - logits[ranked[0]])).toArray();
    double total = Arrays.stream(odds, 0, shape.renormalize() ? shape.topK() : odds.length).sum();
    double[] sums = new double[row.length];
    for (int rank = 0; rank < shape.topK(); rank++) {
      float[] activations = activations(ranked[rank], row);
      for (int i = 0; i < sums.length; i++) {
        sums[i] += odds[rank] / total * dot(down, ranked[rank] * downStride + i, activations);
      }
    }
    return sums;
  }

  private float[] activations(int expert, float[] row) {
    float[] activations = new float[shape.intermediate()];
    for (int i = 0; i < activations.length; i++) {
      double gate = dot(gateUp, expert * gateUpStride + i, row);
      double up = dot(gateUp, expert * gateUpStride + activations.length + i, row);
      double open =
          shape.gelu()
              ? (1 + Math.tanh(Math.sqrt(2 / Math.PI) * (gate + 0.044715 * gate * gate * gate))) / 2
              : 1 / (1 + Math.exp(-gate));
      activations[i] = (float) (gate * open * up);
    }
    return activations;
  }

  private static double dot(float[] matrix, int row, float[] vector) {
    double sum = 0;
    for (int i = 0; i < vector.length; i++) {
      sum += matrix[row * vector.length + i] * vector[i];
    }
    return sum;
  }
}
