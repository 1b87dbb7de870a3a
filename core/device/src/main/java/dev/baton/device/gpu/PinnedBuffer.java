package dev.baton.device.gpu;

import dev.baton.device.HostBuffer;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Page-locked host memory. Closing the arena frees it, so Java cannot touch it afterwards. */
record PinnedBuffer(GpuDevice device, MemorySegment segment, Arena arena) implements HostBuffer {
  @SuppressWarnings("MustBeClosedChecker") // the buffer owns the arena
  static PinnedBuffer allocate(GpuDevice device, long bytes) {
    long address = device.current().allocateHost(bytes);
    Arena arena = Arena.ofShared();
    MemorySegment segment =
        MemorySegment.ofAddress(address)
            .reinterpret(bytes, arena, _ -> device.current().freeHost.call(address));
    return new PinnedBuffer(device, segment, arena);
  }

  @Override
  public void close() {
    arena.close();
  }
}
