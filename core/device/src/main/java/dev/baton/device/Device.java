package dev.baton.device;

/**
 * The host or one GPU. Any thread may call it. Whatever it hands out remembers it, and makes it
 * current before each call, so callers never select a device.
 */
public interface Device extends AutoCloseable {
  DeviceKind kind();

  /** For people, such as "NVIDIA H100 80GB HBM3". */
  String name();

  long totalBytes();

  /**
   * Allocates memory on this device, aligned to at least 256 bytes, with undefined content.
   *
   * @throws DeviceException if there is not enough
   */
  Buffer allocate(long bytes);

  /** Allocates host memory that this device copies to and from at full speed. */
  HostBuffer allocateStaging(long bytes);

  Stream newStream();

  /**
   * Makes this device current on the calling thread, for the sake of a foreign library such as UCX
   * that is about to be given its memory.
   */
  void makeCurrent();

  @Override
  void close();
}
