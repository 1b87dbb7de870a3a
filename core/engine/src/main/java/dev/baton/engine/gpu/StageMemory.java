package dev.baton.engine.gpu;

import dev.baton.device.Gpu;
import dev.baton.engine.backend.BackendSettings;
import dev.baton.engine.gpu.Slab.Span;
import java.util.List;

/** All of a stage's memory but its pools. It is laid out first, and allocated once that is done. */
final class StageMemory {
  /** With fewer rows at a time, scoring a prompt would wait for the head's weights. */
  private static final int SCORING_ROWS = 256;

  private final Slab kept = new Slab();
  private final Slab scratch = new Slab();
  private final Slab transients = new Slab();
  private final int hidden;
  private final int maxRows;
  private final int maxDraws;
  private final Span residual;
  private final Span picks;

  StageMemory(int hidden, BackendSettings settings) {
    if (hidden % 4 != 0) {
      throw new IllegalArgumentException(
          "on a GPU hidden_size must be a multiple of 4, and this model's is %d; run with --device cpu"
              .formatted(hidden));
    }
    this.hidden = hidden;
    maxRows = settings.maxBatchTokens();
    maxDraws = Math.min(settings.maxSequences(), maxRows);
    residual = scratch.reserve(maxRows * residualRowBytes());
    picks = kept.reserve((long) maxDraws * Integer.BYTES);
  }

  /** For the weights, and for results that outlast their pass. */
  Slab kept() {
    return kept;
  }

  /** For what a pass writes before it reads. */
  Slab scratch() {
    return scratch;
  }

  /** Scratch for the results of one block's operators. Every block starts at its beginning. */
  Slab transients() {
    return transients;
  }

  int hidden() {
    return hidden;
  }

  int maxRows() {
    return maxRows;
  }

  int maxDraws() {
    return maxDraws;
  }

  /** The most rows that the head takes at a time. */
  int headRows() {
    return Math.max(maxDraws, Math.min(SCORING_ROWS, maxRows));
  }

  Span residual() {
    return residual;
  }

  long residualRowBytes() {
    return (long) hidden * Float.BYTES;
  }

  /** The tokens that were drawn last, which a pass may take as its own. */
  Span picks() {
    return picks;
  }

  long bytes() {
    return kept.bytes() + scratch.bytes() + transients.bytes();
  }

  void allocate(Gpu gpu, Resources owned) {
    List.of(kept, scratch, transients).forEach(slab -> owned.add(slab.allocate(gpu)));
  }
}
