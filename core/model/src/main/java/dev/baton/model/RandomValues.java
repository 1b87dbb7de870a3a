package dev.baton.model;

import java.lang.foreign.MemorySegment;

/**
 * Values spread evenly within {@code amplitude} of {@code mean}. Each depends on the seed and its
 * index alone, so a device can draw them for itself.
 */
public record RandomValues(DType type, long seed, float mean, float amplitude)
    implements TensorSource {

  /** Before it is rounded to the type. */
  public float at(long index) {
    return Math.fma((mix(seed + index) >> 40) * 0x1p-23f, amplitude, mean);
  }

  @Override
  public void read(long offset, MemorySegment target) {
    long first = offset / type.bytes();
    for (long i = 0, count = target.byteSize() / type.bytes(); i < count; i++) {
      type.set(target, i, at(first + i));
    }
  }

  /** One round of SplitMix64. */
  public static long mix(long value) {
    long z = value + 0x9e3779b97f4a7c15L;
    z = (z ^ (z >>> 30)) * 0xbf58476d1ce4e5b9L;
    z = (z ^ (z >>> 27)) * 0x94d049bb133111ebL;
    return z ^ (z >>> 31);
  }
}
