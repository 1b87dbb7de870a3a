package dev.baton.engine.gpu.sampling;

import dev.baton.device.Stream;

/** One set of kernels that does {@link GpuSampler#queue}. */
interface Sampler extends AutoCloseable {
  void queue(Stream stream, long draws, long logits, long picks, int rows);

  @Override
  void close();
}
