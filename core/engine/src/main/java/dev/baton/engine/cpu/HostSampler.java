package dev.baton.engine.cpu;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import dev.baton.engine.backend.SamplingParams;
import dev.baton.protocol.Logprobs;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.util.Objects;
import java.util.function.Supplier;

/**
 * The CPU back end's sampler, as the reference for logits from any back end. One thread uses it.
 */
public final class HostSampler {
  private final int size;

  /** A padded row of logits, then one of weights. */
  private final MemorySegment rows;

  private final Sampler sampler;

  public HostSampler(int vocabSize) {
    size = vocabSize;
    long rowBytes = (long) Float.BYTES * Lanes.padded(size);
    rows = Arena.ofAuto().allocate(2 * rowBytes, Lanes.VECTOR_BYTES);
    sampler = new Sampler(size, rows.address() + rowBytes);
  }

  public int pick(float[] logits, SamplingParams draw) {
    return over(logits, () -> sampler.pick(rows.address(), draw));
  }

  public Logprobs logprobs(float[] logits, int chosen, int alternatives) {
    Objects.checkIndex(chosen, size);
    long spare = rows.address() + rows.byteSize() / 2;
    return over(logits, () -> LogSoftmax.of(rows.address(), size, chosen, alternatives, spare));
  }

  private <T> T over(float[] logits, Supplier<T> work) {
    MemorySegment.copy(logits, 0, rows, JAVA_FLOAT, 0, size);
    try {
      return work.get();
    } finally {
      Reference.reachabilityFence(rows);
    }
  }
}
