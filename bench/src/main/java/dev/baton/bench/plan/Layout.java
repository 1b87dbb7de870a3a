package dev.baton.bench.plan;

import static java.util.Locale.ROOT;

import dev.baton.routing.placement.Disaggregation;

/** A cluster, in the terms of the flags of {@code baton up}. */
public record Layout(
    int prefill, int decode, Disaggregation disaggregate, int maxNumBatchedTokens) {
  /** With more, the simulation's links alone take minutes. */
  public static final int MAX_NODES = 256;

  public Layout {
    if (decode < 1 || prefill < 0 || decode > MAX_NODES || prefill > MAX_NODES) {
      throw new IllegalArgumentException(
          "--decode must be from 1 to %1$d, and --prefill from 0 to %1$d".formatted(MAX_NODES));
    }
    if (prefill == 0 && disaggregate == Disaggregation.ALWAYS) {
      throw new IllegalArgumentException("--disaggregate always needs --prefill 1 or more");
    }
    if (prefill == 0 || disaggregate == Disaggregation.NEVER) {
      prefill = 0;
      disaggregate = Disaggregation.NEVER;
    }
  }

  static Layout replicas(int count, int chunk) {
    return new Layout(0, count, Disaggregation.NEVER, chunk);
  }

  int nodes() {
    return prefill + decode;
  }

  String mode() {
    return disaggregate.name().toLowerCase(ROOT);
  }

  String describe() {
    return prefill == 0
        ? "%d replica%s (chunk %d)".formatted(decode, decode == 1 ? "" : "s", maxNumBatchedTokens)
        : "%d prefill + %d decode (%s)".formatted(prefill, decode, mode());
  }
}
