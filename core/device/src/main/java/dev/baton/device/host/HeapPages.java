package dev.baton.device.host;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.baton.device.Device;
import dev.baton.device.DeviceException;
import dev.baton.device.HostBuffer;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/**
 * Whole pages from the C heap. An arena's own allocator would zero them, and so make all of a large
 * pool resident before any of it is used.
 */
record HeapPages(Device device, MemorySegment segment, Arena arena) implements HostBuffer {
  private static final long PAGE_BYTES = 4096;
  private static final MethodHandle ALIGNED_ALLOC =
      libc("aligned_alloc", FunctionDescriptor.of(ADDRESS, JAVA_LONG, JAVA_LONG));
  private static final MethodHandle FREE = libc("free", FunctionDescriptor.ofVoid(ADDRESS));

  @SuppressWarnings("MustBeClosedChecker") // the buffer owns the arena
  static HeapPages allocate(Device device, long bytes) {
    MemorySegment pages;
    try {
      long rounded = Math.ceilDiv(bytes, PAGE_BYTES) * PAGE_BYTES;
      pages = (MemorySegment) ALIGNED_ALLOC.invokeExact(PAGE_BYTES, rounded);
    } catch (Throwable e) {
      throw new DeviceException("aligned_alloc failed", e);
    }
    if (pages.address() == 0) {
      throw new DeviceException("the host cannot allocate %,d MiB".formatted(bytes >> 20));
    }
    Arena arena = Arena.ofShared();
    return new HeapPages(device, pages.reinterpret(bytes, arena, HeapPages::free), arena);
  }

  @Override
  public long address() {
    return segment.address();
  }

  @Override
  public long bytes() {
    return segment.byteSize();
  }

  @Override
  public void close() {
    arena.close();
  }

  private static void free(MemorySegment pages) {
    try {
      FREE.invokeExact(pages);
    } catch (Throwable e) {
      throw new DeviceException("free failed", e);
    }
  }

  private static MethodHandle libc(String name, FunctionDescriptor signature) {
    Linker linker = Linker.nativeLinker();
    return linker.downcallHandle(linker.defaultLookup().findOrThrow(name), signature);
  }
}
