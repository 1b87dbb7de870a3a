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

  /** Either buffer may be on another device of this kind. */
  void copy(Buffer source, long sourceOffset, Buffer target, long targetOffset, long bytes);

  Event newEvent();

  /**
   * Holds later work back until the work before the event's present mark is done. The event may be
   * of any device of this kind, and the caller does not wait.
   */
  void await(Event event);

  /** Waits for all work so far. */
  void synchronize();

  @Override
  void close();
}
