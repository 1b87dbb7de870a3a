package dev.baton.device;

/** Compiled kernels, loaded on one GPU. Its owner closes it once none of them is running. */
public interface Program extends AutoCloseable {
  /** The {@code extern "C"} kernel of this name. */
  Kernel kernel(String name);

  /**
   * The same for one that declares an {@code extern __shared__} array, of which each group gets so
   * many bytes.
   *
   * @throws DeviceException if the GPU cannot give that much
   */
  default Kernel kernel(String name, int sharedBytes) {
    throw new DeviceException("this GPU's kernels must declare the size of their shared memory");
  }

  @Override
  void close();
}
