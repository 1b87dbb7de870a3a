package dev.baton.engine.gpu;

import dev.baton.device.Buffer;
import dev.baton.device.Stream;
import dev.baton.engine.backend.Backend;
import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;

/** Spoils all that a GPU back end may not keep from one pass to the next. */
public final class Poison {
  /** As any kind of float it is NaN, and as an index it is far beyond every buffer. */
  private static final int WORD = 0x7fff7fff;

  private Poison() {}

  /**
   * Overwrites each stage's input and activations, padded rows and all. The logits and the picks
   * stay. No pass may be under way.
   */
  public static void scratchOf(Backend backend) {
    for (GpuStage stage : ((GpuBackend) backend).stages()) {
      Scratch scratch = stage.plan().scratch();
      Buffer slab = scratch.batch().buffer();
      long start = scratch.batch().offset();
      long bytes = scratch.logits().offset() - start;
      Stream stream = stage.stream();
      try (Arena arena = Arena.ofConfined()) {
        stream.upload(arena.allocateFrom(ValueLayout.JAVA_INT, WORD), slab, start);
        for (long done = Integer.BYTES; done < bytes; done *= 2) {
          stream.copy(slab, start, slab, start + done, Math.min(done, bytes - done));
        }
        stream.synchronize();
      }
    }
  }
}
