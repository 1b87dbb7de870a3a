package dev.baton.model;

import java.lang.foreign.MemorySegment;

/** Where a tensor's bytes are until it is loaded. Any thread may read. */
sealed interface TensorSource permits StoredBytes, RandomValues {
  void read(long offset, MemorySegment target);
}
