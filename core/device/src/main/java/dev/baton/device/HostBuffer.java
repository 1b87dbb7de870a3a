package dev.baton.device;

import java.lang.foreign.MemorySegment;

/** A buffer that Java can read and write, from any thread. */
public interface HostBuffer extends Buffer {
  MemorySegment segment();

  @Override
  default long address() {
    return segment().address();
  }

  @Override
  default long bytes() {
    return segment().byteSize();
  }
}
