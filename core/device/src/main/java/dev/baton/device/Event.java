package dev.baton.device;

import java.time.Duration;

/**
 * A mark in the work of the stream that made it. It can be recorded on no other, and so never on
 * another device's.
 */
public interface Event extends AutoCloseable {
  /** Moves the mark to the end of what its stream has been given so far. */
  void record();

  /** Waits until the work before the mark is done. With no mark yet, it returns at once. */
  void synchronize();

  /** Waits so long at most, without holding a core, and tells whether the work is done. */
  boolean isDoneWithin(Duration timeout);

  @Override
  void close();
}
