package dev.baton.engine.gpu.sampling;

import dev.baton.device.Stream;

/** One set of kernels that does {@link GpuSampler#queue}. */
interface Sampler extends AutoCloseable {
  /** The size of the group that takes a row: a power of two, and whole wavefronts. */
  static int threads(int vocabulary) {
    return Math.clamp(Integer.highestOneBit(vocabulary / 32), 64, 1024);
  }

  void queue(Stream stream, long draws, long logits, long picks, int rows);

  @Override
  default void close() {}
}
