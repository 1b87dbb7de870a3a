package dev.baton.device;

/**
 * A mark in the work of the stream that made it. It can be recorded on no other, and so never on
 * another device's.
 */
public interface Event extends AutoCloseable {
  /** Moves the mark to the end of what its stream has been given so far. */
  void record();

  /** Waits until the work before the mark is done. With no mark yet, it returns at once. */
  void synchronize();

  @Override
  void close();
}
