package dev.baton.engine.gpu;

import dev.baton.device.Event;
import dev.baton.device.Gpu;
import dev.baton.device.Stream;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.IntStream;

/** Pinned memory for a stream's copies, in two slots, so that two passes can be under way. */
final class Staging {
  private final List<Slot> slots;
  private int next;

  /** Its taker records the event after queueing a copy from or to the memory. */
  record Slot(MemorySegment memory, Event copied) {}

  Staging(Gpu gpu, Stream stream, long bytes, Resources owned) {
    slots =
        IntStream.range(0, 2)
            .mapToObj(_ ->
                new Slot(
                    owned.add(gpu.allocateStaging(bytes)).segment(), owned.add(stream.newEvent())))
            .toList();
  }

  /** The slot that was used longer ago, once its copy is done. */
  Slot take() {
    Slot slot = slots.get(next);
    next = 1 - next;
    slot.copied().synchronize();
    return slot;
  }
}
