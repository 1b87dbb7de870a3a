package dev.baton.device;

/**
 * Recorded work, which costs one call to queue again. It keeps the addresses and arguments that it
 * was recorded with, and reads memory anew each time.
 */
public interface Graph extends AutoCloseable {
  /** Queues it on the stream that it was recorded from. */
  void replay();

  @Override
  void close();
}
