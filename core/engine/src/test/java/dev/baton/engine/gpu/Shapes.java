package dev.baton.engine.gpu;

import dev.baton.device.Precision;
import dev.baton.model.block.CacheSpec;
import java.util.OptionalInt;

/** Short ways to write attention shapes. */
final class Shapes {
  private Shapes() {}

  static AttentionShape of(
      Precision precision, int layers, int heads, int kvHeads, int headDim, int blockSize) {
    CacheSpec cache = new CacheSpec(kvHeads, headDim, OptionalInt.empty());
    return new AttentionShape(precision, heads, cache, layers, blockSize, 0);
  }

  static AttentionShape windowed(AttentionShape full, int window) {
    CacheSpec cache = new CacheSpec(full.kvHeads(), full.headDim(), OptionalInt.of(window));
    return new AttentionShape(
        full.precision(), full.heads(), cache, full.layers(), full.blockSize(), 0);
  }

  /** As an EAGLE-3 head attends. */
  static AttentionShape fromSecondPosition(AttentionShape all) {
    return new AttentionShape(
        all.precision(), all.heads(), all.cache(), all.layers(), all.blockSize(), 1);
  }
}
