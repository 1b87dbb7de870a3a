package dev.baton.device.host;

import dev.baton.device.Device;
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
    MemorySegment pages = Libc.allocatePages(PAGE_BYTES, bytes);
    Arena arena = Arena.ofShared();
    return new HeapPages(device, pages.reinterpret(bytes, arena, Libc::free), arena);
  }

  @Override
  public void close() {
    arena.close();
  }
}
