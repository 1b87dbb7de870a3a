package dev.baton.device.host;

import dev.baton.device.Buffer;
import dev.baton.device.Copies;
import dev.baton.device.Gatherer;
import dev.baton.device.HostBuffer;
import java.lang.foreign.MemorySegment;

/** Copies on the calling thread. */
final class HostGatherer implements Gatherer {
  @Override
  public void gather(Buffer source, Buffer target, Copies copies) {
    MemorySegment from = ((HostBuffer) source).segment();
    MemorySegment to = ((HostBuffer) target).segment();
    for (int i = 0; i < copies.count(); i++) {
      Libc.copy(
          from.asSlice(copies.sourceOffset(i), copies.bytes(i)),
          to.asSlice(copies.targetOffset(i)));
    }
  }

  @Override
  public void close() {}
}
