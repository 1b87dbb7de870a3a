package dev.baton.engine.gpu.experts;

import dev.baton.device.DeviceException;
import dev.baton.device.Precision;

/**
 * What the experts' kernels are compiled for.
 *
 * @param precision that of the input and the weights, which has 16 bits
 * @param renormalize whether the weights of a row's choices are scaled to add up to 1
 * @param gelu whether the gate's function is GELU by tanh, and not SiLU
 */
public record ExpertShape(
    Precision precision,
    int hidden,
    int intermediate,
    int experts,
    int topK,
    boolean renormalize,
    boolean gelu) {
  /** The elements in a load of 16 bytes. */
  static final int PIECE = 8;

  /** A warp holds a row's logits in registers, and has a lane for each choice. */
  private static final int MAX_EXPERTS = 512;

  private static final int MAX_TOP_K = 32;

  public ExpertShape {
    if (precision.bytes() != Short.BYTES) {
      throw refusal("have 16-bit weights, not " + precision);
    }
    if (hidden <= 0 || intermediate <= 0 || hidden % PIECE != 0 || intermediate % PIECE != 0) {
      throw refusal(
          "have hidden and intermediate sizes that are multiples of %d, not %d and %d"
              .formatted(PIECE, hidden, intermediate));
    }
    if (experts > MAX_EXPERTS || topK < 1 || topK > Math.min(experts, MAX_TOP_K)) {
      throw refusal(
          "be 1 to %d chosen of at most %d, not %d of %d"
              .formatted(MAX_TOP_K, MAX_EXPERTS, topK, experts));
    }
  }

  /** What {@link GpuExperts#queue} needs for any number of rows up to this. */
  public long scratchBytes(int maxRows) {
    return ExpertScratch.at(0, this, maxRows).end();
  }

  private static DeviceException refusal(String need) {
    return new DeviceException("on a GPU, experts must " + need + "; run with --device cpu");
  }
}
