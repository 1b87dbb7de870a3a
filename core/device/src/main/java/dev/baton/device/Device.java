package dev.baton.device;

import java.util.Optional;

/**
 * The host or one GPU. Any thread may call it. Whatever it hands out remembers it, and makes it
 * current before each call, so callers never select a device.
 */
public interface Device extends AutoCloseable {
  DeviceKind kind();

  /** For people, such as "NVIDIA H100 80GB HBM3". */
  String name();

  long totalBytes();

  /** Its PCI address, such as {@code 0000:3b:00.0}. */
  Optional<String> busId();

  /**
   * Allocates memory on this device, aligned to at least 256 bytes, with undefined content.
   *
   * @throws DeviceException if there is not enough
   */
  Buffer allocate(long bytes);

  /** Allocates host memory that this device copies to and from at full speed. */
  HostBuffer allocateStaging(long bytes);

  /** Lets this device copy to and from existing host memory at full speed. */
  Pin pin(HostBuffer memory);

  /**
   * Maps what another process has {@linkplain Buffer#export exported} from a device of this kind.
   * The mapping keeps that memory allocated until it is closed, even if its owner dies.
   *
   * @throws DeviceException if the memory is out of this process's reach
   */
  Buffer map(byte[] handle, long bytes);

  Stream newStream();

  Gatherer newGatherer();

  /**
   * Makes this device current on the calling thread, for the sake of a foreign library such as UCX
   * that is about to be given its memory.
   */
  void makeCurrent();

  @Override
  void close();
}
