package dev.baton.engine.cpu;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import dev.baton.engine.backend.SamplingParams;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;

/** The CPU back end's sampler, for logits that came from any back end. One thread uses it. */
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
    MemorySegment.copy(logits, 0, rows, JAVA_FLOAT, 0, size);
    try {
      return sampler.pick(rows.address(), draw);
    } finally {
      Reference.reachabilityFence(rows);
    }
  }
}
