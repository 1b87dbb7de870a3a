package dev.baton.device;

/**
 * A device that runs kernels. Kernels and products take plain addresses, so their caller answers
 * for the bounds.
 */
public interface Gpu extends Device {
  /** Memory that no process has taken. */
  long freeBytes();

  /** How many multiprocessors share the groups of a launch. */
  int processors();

  /** Whether kernels may be written in PTX: on NVIDIA, unless {@code BATON_KERNELS} is portable. */
  boolean takesTunedKernels();

  /** Whether kernels may use the instructions that only NVIDIA's H100 and its kin have. */
  default boolean isHopper() {
    return false;
  }

  /**
   * Lets this card reach the peer's memory, so that copies between them do not go through the host.
   * It does nothing if the peer is this card, or is reached already.
   *
   * @throws DeviceException if the cards cannot do so; copies between them still work
   */
  void enablePeerAccess(Gpu peer);

  /**
   * Compiles C++ that includes no headers. On AMD, {@code __HIP__} is defined.
   *
   * @throws DeviceException with the compiler's log, or saying what to install
   */
  Program compile(String source);

  /**
   * Loads the vendor's matrix library.
   *
   * @throws DeviceException saying what to install
   */
  Multiplier newMultiplier();

  /**
   * Records what {@code work} gives one of this device's streams, and runs none of it. It may only
   * queue: no waits and no allocations.
   */
  Graph capture(Stream stream, Runnable work);
}
