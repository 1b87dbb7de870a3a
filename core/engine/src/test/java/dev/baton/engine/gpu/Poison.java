package dev.baton.engine.gpu;

import dev.baton.device.Buffer;
import dev.baton.device.Stream;
import dev.baton.engine.backend.Backend;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.stream.IntStream;

/** Spoils all that a GPU back end may not keep from one pass to the next. */
public final class Poison {
  /** As any kind of float it is NaN, and as an index it is far beyond every buffer. */
  private static final int WORD = 0x7fff7fff;

  /** What is uploaded. Each copy on the GPU then doubles it. */
  private static final MemorySegment SEED =
      Arena.global()
          .allocateFrom(ValueLayout.JAVA_INT, IntStream.range(0, 1 << 14).map(_ -> WORD).toArray());

  private Poison() {}

  /**
   * Overwrites each stage's input and activations, padded rows and all. The logits and the picks
   * stay. No pass may be under way.
   */
  public static void scratchOf(Backend backend) {
    for (GpuStage stage : ((GpuBackend) backend).stages()) {
      StageMemory memory = stage.kernels().plan().memory();
      spoil(memory.scratch(), stage.stream());
      spoil(memory.transients(), stage.stream());
      stage.stream().synchronize();
    }
  }

  private static void spoil(Slab slab, Stream stream) {
    Buffer buffer = new Slab.Span(slab, 0).buffer();
    long bytes = slab.bytes();
    stream.upload(SEED.asSlice(0, Math.min(SEED.byteSize(), bytes)), buffer, 0);
    for (long done = SEED.byteSize(); done < bytes; done *= 2) {
      stream.copy(buffer, 0, buffer, done, Math.min(done, bytes - done));
    }
  }
}
