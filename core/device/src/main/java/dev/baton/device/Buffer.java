package dev.baton.device;

/** One allocation. Its owner closes it once nothing in flight can touch it. */
public interface Buffer extends AutoCloseable {
  Device device();

  /** In the device's address space. */
  long address();

  long bytes();

  @Override
  void close();
}
