package dev.baton.device;

/** Keeps host memory page-locked for a device. Close it before the memory. */
public interface Pin extends AutoCloseable {
  @Override
  void close();
}
