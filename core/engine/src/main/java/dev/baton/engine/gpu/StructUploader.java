package dev.baton.engine.gpu;

import dev.baton.device.Stream;
import java.util.function.Function;

/** Sends kernels' arguments to one place on the GPU, in the order of a stream. */
record StructUploader(Staging staging, Slab.Span target, Stream stream) {
  /**
   * Returns what {@code write} does. It waits only if its last two uploads are both still queued.
   */
  <T> T send(Function<Structs, T> write) {
    Staging.Slot slot = staging.take();
    Structs structs = new Structs(slot.memory(), target);
    T written = write.apply(structs);
    structs.upload(stream);
    slot.copied().record();
    return written;
  }
}
