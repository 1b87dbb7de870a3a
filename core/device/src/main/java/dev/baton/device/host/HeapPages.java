package dev.baton.device.host;

import dev.baton.device.Device;
import dev.baton.device.DeviceException;
import dev.baton.device.HostBuffer;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * Whole pages from the C heap. An arena's own allocator would zero them, and so make all of a large
 * pool resident before any of it is used.
 */
record HeapPages(Device device, MemorySegment segment, Arena arena) implements HostBuffer {
  private static final long PAGE_BYTES = 4096;

  @SuppressWarnings("MustBeClosedChecker") // the buffer owns the arena
  static HeapPages allocate(Device device, long bytes) {
    MemorySegment pages =
        Libc.alignedAlloc(PAGE_BYTES, Math.ceilDiv(bytes, PAGE_BYTES) * PAGE_BYTES);
    if (pages.address() == 0) {
      throw new DeviceException("the host cannot allocate %,d MiB".formatted(bytes >> 20));
    }
    Arena arena = Arena.ofShared();
    return new HeapPages(device, pages.reinterpret(bytes, arena, Libc::free), arena);
  }

  @Override
  public void close() {
    arena.close();
  }
}
