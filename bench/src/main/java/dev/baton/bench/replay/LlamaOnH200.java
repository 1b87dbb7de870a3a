package dev.baton.bench.replay;

import dev.baton.bench.sim.Costs;
import dev.baton.protocol.cost.Curve;
import dev.baton.protocol.cost.Curve.Point;
import dev.baton.protocol.cost.StepTimes;
import java.util.List;

/** Llama-3.1-8B in bf16 on an H200, from times that PyTorch took for each part of a pass. */
public final class LlamaOnH200 {
  static final int KV_BYTES_PER_TOKEN = 128 << 10;

  /** The matrix products of a pass. */
  private static final Curve PRODUCTS =
      new Curve(
          List.of(
              new Point(1, 4.00),
              new Point(32, 4.16),
              new Point(128, 4.60),
              new Point(4096, 85.2)));

  /** cuDNN takes 107 ms for a prompt of 16,384 tokens. */
  private static final Curve PROMPT_ATTENTION = Curve.line(16_384 / 2.0, 107.0 / 16_384);

  /** A copy on the card, which moves 1,967 GB/s. */
  private static final Curve READING_KV = Curve.line(1, KV_BYTES_PER_TOKEN / 1967e6);

  /** A copy between the card and pinned host memory. */
  private static final double LINK_GB_PER_SECOND = 55;

  public static final StepTimes TIMES =
      new StepTimes(PRODUCTS, PRODUCTS, READING_KV, PROMPT_ATTENTION);

  static final Costs COSTS = Costs.of(TIMES, LINK_GB_PER_SECOND);

  private LlamaOnH200() {}
}
