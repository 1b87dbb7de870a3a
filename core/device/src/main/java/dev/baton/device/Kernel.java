package dev.baton.device;

/** A function that runs on a GPU. */
public interface Kernel {
  /**
   * Queues one run.
   *
   * @param arguments an Integer for each {@code int} parameter, a Float for each {@code float}, a
   *     Long for each pointer, and on Hopper a {@link TensorMap}
   */
  void launch(Stream stream, Grid grid, Object... arguments);

  /**
   * The same kernel, which may start before the one ahead of it on its stream has ended: CUDA's
   * programmatic dependent launch. It is only for kernels that wait for that one by themselves,
   * with {@code griddepcontrol.wait}. On other cards than Hopper, and where the driver cannot do
   * so, it starts as usual.
   */
  default Kernel overlapping() {
    return this;
  }

  /**
   * As {@link #overlapping}, for a small kernel that runs between ones which fill shared memory. It
   * does without most of the L1 cache, since they could not start on a multiprocessor that it had
   * set up otherwise.
   */
  default Kernel overlappingBesideSharedMemory() {
    return overlapping();
  }
}
