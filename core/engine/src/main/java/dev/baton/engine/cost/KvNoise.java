package dev.baton.engine.cost;

import dev.baton.device.Buffer;
import dev.baton.device.Stream;
import dev.baton.engine.backend.KvRegion;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.SplittableRandom;

/** Fills KV pools with random values. Zeros would flatter a card, which then draws less power. */
public final class KvNoise {
  private static final int PATTERN_BYTES = 1 << 20;

  private KvNoise() {}

  public static void fill(List<KvRegion> regions) {
    SplittableRandom random = new SplittableRandom(0);
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment pattern = arena.allocate(PATTERN_BYTES, Short.BYTES);
      for (int i = 0; i < PATTERN_BYTES / Short.BYTES; i++) {
        // As bf16. Read as f16, or in pairs as f32, these bits are small and finite too.
        int bits = Float.floatToRawIntBits((float) random.nextGaussian());
        pattern.setAtIndex(ValueLayout.JAVA_SHORT, i, (short) (bits >>> Short.SIZE));
      }
      regions.forEach(region -> repeat(pattern, region.buffer()));
    }
  }

  private static void repeat(MemorySegment pattern, Buffer pool) {
    try (Stream stream = pool.device().newStream()) {
      stream.upload(pattern.asSlice(0, Math.min(PATTERN_BYTES, pool.bytes())), pool, 0);
      for (long filled = PATTERN_BYTES; filled < pool.bytes(); filled *= 2) {
        stream.copy(pool, 0, pool, filled, Math.min(filled, pool.bytes() - filled));
      }
      stream.synchronize();
    }
  }
}
