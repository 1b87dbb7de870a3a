package dev.baton.engine.gpu;

import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * Attention by its definition, in doubles. No GPU compiler has had a hand in it, so it can say
 * which of two kernels is wrong.
 *
 * @param qkv the fused projection's output
 * @param blocks one layer of each block, laid out as rope.cu has it
 * @param table the block that stands at each place in the sequence
 * @param scale turns a product of query and key into a score in base 2
 */
record HostAttention(
    AttentionShape shape, float[] qkv, float[][] blocks, IntUnaryOperator table, float scale) {

  /**
   * The greatest difference from what a kernel made of the run's tokens, or NaN if that has one.
   */
  double distance(AttentionPlanner.Run run, float[] output) {
    double greatest = 0;
    for (int position = run.from(), token = run.firstToken();
        position < run.to();
        position++, token++) {
      for (int head = 0; head < shape.heads(); head++) {
        double[] expected = attend(token, head, position);
        int start = (token * shape.heads() + head) * shape.headDim();
        for (int d = 0; d < expected.length; d++) {
          greatest = Math.max(greatest, Math.abs(output[start + d] - expected[d]));
        }
      }
    }
    return greatest;
  }

  /** One query head's output for a token of the batch that has this position in the sequence. */
  private double[] attend(int token, int head, int position) {
    int query = (token * shape.qkvHeads() + head) * shape.headDim();
    int kvHead = head / shape.group();
    double[] sums = new double[shape.headDim()];
    double total = 0;
    for (int key = shape.firstVisible(position); key <= position; key++) {
      float[] block = blocks[table.applyAsInt(key / shape.blockSize())];
      int keyAt = offset(kvHead, key);
      int valueAt = offset(shape.kvHeads() + kvHead, key);
      double product =
          IntStream.range(0, sums.length).mapToDouble(d -> qkv[query + d] * block[keyAt + d]).sum();
      double weight = Math.pow(2, product * scale);
      total += weight;
      for (int d = 0; d < sums.length; d++) {
        sums[d] += weight * block[valueAt + d];
      }
    }
    for (int d = 0; d < sums.length; d++) {
      sums[d] /= total;
    }
    return sums;
  }

  private int offset(int head, int position) {
    return (head * shape.blockSize() + position % shape.blockSize()) * shape.headDim();
  }
}
