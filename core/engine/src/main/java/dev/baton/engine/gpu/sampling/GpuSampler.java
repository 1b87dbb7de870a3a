package dev.baton.engine.gpu.sampling;

import dev.baton.device.Gpu;
import dev.baton.device.Stream;
import dev.baton.engine.backend.SamplingParams;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Draws tokens by their {@link SamplingParams} on a GPU. One stream at a time uses it, since it has
 * one workspace.
 */
public final class GpuSampler implements AutoCloseable {
  public static final int DRAW_BYTES = 24;

  private final int maxRows;
  private final SamplerChoice choice;

  /**
   * Compiles the kernels, checks them and takes their workspace, which is at most 8 KiB a row.
   *
   * @throws dev.baton.device.DeviceException if neither the tuned nor the portable ones work
   */
  public GpuSampler(Gpu gpu, int vocabulary, int maxRows) {
    this.maxRows = maxRows;
    choice = SamplerChoice.of(gpu, vocabulary, maxRows);
  }

  /** Writes a draw as the kernels read it. {@code out} is little-endian. */
  public static void put(SamplingParams draw, ByteBuffer out) {
    out.putDouble(draw.uniform()).putFloat(draw.temperature());
    out.putInt(draw.topK()).putFloat(draw.topP());
    out.putFloat((float) (-draw.temperature() * StrictMath.log(draw.minP())));
  }

  /**
   * Queues a draw from each row, and does nothing that a graph cannot capture. A pick is a valid id
   * whatever the logits are.
   *
   * @param draws the address of the rows' draws, aligned to 8 bytes
   * @param logits the address of the rows, f32 without gaps, aligned to 16 bytes; they are only
   *     read
   * @param picks the address of an int for each row
   */
  public void queue(Stream stream, long draws, long logits, long picks, int rows) {
    Objects.checkFromToIndex(0, rows, maxRows);
    if (rows > 0) {
      choice.sampler().queue(stream, draws, logits, picks, rows);
    }
  }

  /** Why the tuned kernels were tried and are not used. */
  public @Nullable String fallback() {
    return choice.fallback();
  }

  @Override
  public void close() {
    choice.sampler().close();
  }
}
