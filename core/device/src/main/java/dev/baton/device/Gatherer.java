package dev.baton.device;

/** Does many copies for the cost of one. One thread at a time uses it. */
public interface Gatherer extends AutoCloseable {
  /** Returns when all have landed. Both buffers are in this gatherer's device's address space. */
  void gather(Buffer source, Buffer target, Copies copies);

  @Override
  void close();
}
