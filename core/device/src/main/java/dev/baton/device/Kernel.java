package dev.baton.device;

/** A function that runs on a GPU. */
public interface Kernel {
  /**
   * Queues one run.
   *
   * @param arguments an Integer for each {@code int} parameter, a Float for each {@code float} and
   *     a Long for each pointer
   */
  void launch(Stream stream, Grid grid, Number... arguments);
}
