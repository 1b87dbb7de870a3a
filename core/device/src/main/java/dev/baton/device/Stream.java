package dev.baton.device;

import java.lang.foreign.MemorySegment;

/**
 * Work that a device does in order. A call may return before its work is done, so host memory given
 * to one must be native and be left alone until {@link #synchronize} returns. One thread at a time
 * uses a stream.
 */
public interface Stream extends AutoCloseable {
  void upload(MemorySegment source, Buffer target, long targetOffset);

  void download(Buffer source, long sourceOffset, MemorySegment target);

  void copy(Buffer source, long sourceOffset, Buffer target, long targetOffset, long bytes);

  /** Waits for all work so far. */
  void synchronize();

  @Override
  void close();
}
