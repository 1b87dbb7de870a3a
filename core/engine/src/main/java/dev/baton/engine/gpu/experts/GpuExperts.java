package dev.baton.engine.gpu.experts;

import dev.baton.device.Gpu;
import dev.baton.device.Stream;
import org.jspecify.annotations.Nullable;

/** Runs the mixtures of experts of one shape. It holds code and no memory, so layers share it. */
public final class GpuExperts implements AutoCloseable {
  private final ExpertShape shape;
  private final ExpertChoice choice;

  /**
   * Compiles the kernels, and checks them in about one expert's worth of memory that it gives back.
   *
   * @throws dev.baton.device.DeviceException if neither the tuned nor the portable ones work
   */
  public GpuExperts(Gpu gpu, ExpertShape shape) {
    this.shape = shape;
    choice = ExpertChoice.of(gpu, shape);
  }

  /**
   * Queues the routing of each row, and adds the weighted outputs of its experts, times {@code
   * scale}, to its residual. It does nothing that a graph cannot capture. A row of zeros reads no
   * expert, and one with NaN spoils only itself.
   *
   * @param input the address of 16-bit [rows][hidden]
   * @param residual the address of f32 [rows][hidden]
   * @param scratch the address of {@link ExpertShape#scratchBytes} with any content, aligned to 128
   */
  public void queue(
      Stream stream,
      int rows,
      long input,
      ExpertWeights weights,
      float scale,
      long residual,
      long scratch) {
    if (rows > 0) {
      ExpertScratch parts = ExpertScratch.at(scratch, shape, rows);
      ExpertCall call =
          new ExpertCall(
              rows,
              input,
              weights,
              2 * shape.intermediate(),
              shape.hidden(),
              scale,
              residual,
              parts);
      choice.kernels().queue(stream, call);
    }
  }

  /** Why faster kernels were tried and are not used. */
  public @Nullable String fallback() {
    return choice.fallback();
  }

  @Override
  public void close() {
    choice.kernels().close();
  }
}
