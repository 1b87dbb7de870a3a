package dev.baton.device;

import java.lang.foreign.MemorySegment;

/** A buffer that Java can read and write, from any thread. */
public interface HostBuffer extends Buffer {
  MemorySegment segment();

  /**
   * Takes the page faults of these bytes now, if the system allows, and leaves their content alone.
   * Others may read and write them meanwhile. The offset is a multiple of the page size.
   */
  default void populate(long offset, long bytes) {}

  @Override
  default long address() {
    return segment().address();
  }

  @Override
  default long bytes() {
    return segment().byteSize();
  }
}
