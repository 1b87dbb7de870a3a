package dev.baton.engine.gpu.experts;

import dev.baton.device.Buffer;
import dev.baton.device.Gpu;
import dev.baton.device.Precision;
import dev.baton.device.Stream;
import dev.baton.model.DType;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * Made-up rows and experts. Every value has so few bits that a logit is exact in any order of
 * summing, so right kernels choose the same experts, ties included.
 */
@SuppressWarnings("ArrayRecordComponent")
record ExpertTrial(HostExperts experts, float[] input) {
  /** Rounding to bf16 gives about a fifth of this. */
  static final double TOLERANCE = 0.02;

  static final float SCALE = 0.75f;

  /** It takes each way through a set's kernels, and its experts overlap. */
  static ExpertTrial covering(ExpertShape shape, Tuning tuning) {
    return of(shape, tuning.narrowRows + 1, 1, 1);
  }

  /**
   * A row's first element is 1, and favours the low ids: all rows choose expert 0, and the others'
   * tiles are of many sizes. The logits are close, so that every choice has weight.
   */
  static ExpertTrial of(ExpertShape shape, int rows, int gateUpStride, int downStride) {
    SplittableRandom random = new SplittableRandom(1);
    int hidden = shape.hidden();
    int last = shape.experts() - 1;
    float[] input = noise(random, rows, hidden, 2);
    for (int row = 0; row < rows; row++) {
      input[row * hidden] = 1;
    }
    float[] router = matrix(random, shape.experts(), hidden, 0.25f);
    for (int expert = 0; expert <= last; expert++) {
      router[expert * hidden] = expert == 0 ? 1.5f : -Math.min(expert, 32) / 32f;
    }
    float[] gateUp = matrix(random, last * gateUpStride + 2 * shape.intermediate(), hidden, 2);
    float[] down = matrix(random, last * downStride + hidden, shape.intermediate(), 2);
    return new ExpertTrial(
        new HostExperts(shape, router, gateUp, gateUpStride, down, downStride), input);
  }

  /** The worst difference of any output from the start of {@code right}, over its largest value. */
  static double distance(float[] right, float[]... outputs) {
    double largest = 0;
    for (float value : right) {
      largest = Math.max(largest, Math.abs(value));
    }
    double worst = 0;
    for (float[] output : outputs) {
      for (int i = 0; i < output.length; i++) {
        worst = Math.max(worst, Math.abs(output[i] - right[i]));
      }
    }
    return worst / largest;
  }

  ExpertShape shape() {
    return experts.shape();
  }

  int rows() {
    return input.length / shape().hidden();
  }

  float[] onHost() {
    return experts.apply(input, SCALE);
  }

  /** What the kernels add to zeros for the first rows. */
  float[] runOn(Gpu gpu, ExpertKernels kernels, int rows) {
    float[] first = Arrays.copyOf(input, rows * shape().hidden());
    try (Arena arena = Arena.ofConfined();
        Stream stream = gpu.newStream();
        Buffer values = upload(gpu, stream, first, shape().precision());
        Buffer router = upload(gpu, stream, experts.router(), shape().precision());
        Buffer gateUp = upload(gpu, stream, experts.gateUp(), shape().precision());
        Buffer down = upload(gpu, stream, experts.down(), shape().precision());
        Buffer residual = upload(gpu, stream, new float[first.length], Precision.F32);
        Buffer scratch = gpu.allocate(shape().scratchBytes(rows))) {
      ExpertWeights weights = new ExpertWeights(router.address(), gateUp.address(), down.address());
      ExpertScratch parts = ExpertScratch.at(scratch.address(), shape(), rows);
      kernels.queue(
          stream,
          new ExpertCall(
              rows,
              values.address(),
              weights,
              experts.gateUpStride(),
              experts.downStride(),
              SCALE,
              residual.address(),
              parts));
      MemorySegment result = arena.allocate(ValueLayout.JAVA_FLOAT, first.length);
      stream.download(residual, 0, result);
      stream.synchronize();
      return result.toArray(ValueLayout.JAVA_FLOAT);
    }
  }

  /** The caller owns the buffer. */
  static Buffer upload(Gpu gpu, Stream stream, float[] values, Precision precision) {
    DType type = DType.valueOf(precision.name());
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment elements = arena.allocate((long) values.length * type.bytes(), Float.BYTES);
      for (int i = 0; i < values.length; i++) {
        type.set(elements, i, values[i]);
      }
      Buffer buffer = gpu.allocate(elements.byteSize());
      stream.upload(elements, buffer, 0);
      stream.synchronize();
      return buffer;
    }
  }

  /** With a gain of 2, its products are about as large as its input. */
  private static float[] matrix(SplittableRandom random, int rows, int columns, float gain) {
    return noise(random, rows, columns, gain / Integer.highestOneBit((int) Math.sqrt(columns)));
  }

  /** Sixteenths of {@code bound}, which is a power of two. */
  private static float[] noise(SplittableRandom random, int rows, int columns, float bound) {
    float[] values = new float[rows * columns];
    for (int i = 0; i < values.length; i++) {
      values[i] = ((random.nextInt() & 30) - 15) * bound / 16;
    }
    return values;
  }
}
