package dev.baton.device;

/** Compiled kernels, loaded on one GPU. Its owner closes it once none of them is running. */
public interface Program extends AutoCloseable {
  /** The {@code extern "C"} kernel of this name. */
  Kernel kernel(String name);

  @Override
  void close();
}
