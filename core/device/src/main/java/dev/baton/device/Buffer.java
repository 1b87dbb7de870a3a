package dev.baton.device;

/** One allocation. Its owner closes it once nothing in flight can touch it. */
public interface Buffer extends AutoCloseable {
  Device device();

  /** In the device's address space. */
  long address();

  long bytes();

  /**
   * What another process on this host needs to {@link Device#map} this buffer.
   *
   * @throws DeviceException if it is not of a kind that can be shared
   */
  default byte[] export() {
    throw new DeviceException("this memory cannot be shared with another process");
  }

  @Override
  void close();
}
