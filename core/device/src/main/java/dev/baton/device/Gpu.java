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

  /**
   * Compiles C++ that includes no headers.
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
}
