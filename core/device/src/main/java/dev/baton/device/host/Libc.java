package dev.baton.device.host;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.baton.device.DeviceException;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;

/** The C library's functions for memory. */
final class Libc {
  private static final Linker LINKER = Linker.nativeLinker();
  private static final int MADV_HUGEPAGE = 14;
  private static final int MADV_POPULATE_WRITE = 23;
  private static final int MFD_CLOEXEC = 1;

  private Libc() {}

  /** Whole pages of that size, which are not yet resident. */
  static MemorySegment allocatePages(long pageBytes, long bytes) {
    MemorySegment pages =
        (MemorySegment)
            call(
                "aligned_alloc",
                FunctionDescriptor.of(ADDRESS, JAVA_LONG, JAVA_LONG),
                pageBytes,
                Math.ceilDiv(bytes, pageBytes) * pageBytes);
    if (pages.address() == 0) {
      throw new DeviceException("the host cannot allocate %,d MiB".formatted(bytes >> 20));
    }
    return pages;
  }

  static void free(MemorySegment pages) {
    call("free", FunctionDescriptor.ofVoid(ADDRESS), pages);
  }

  /** Only advice, which a system without transparent huge pages refuses. */
  static void adviseHugePages(MemorySegment pages, long bytes) {
    advise(pages, bytes, MADV_HUGEPAGE);
  }

  /** Only advice, which Linux before 5.14 refuses. */
  static void populate(MemorySegment pages) {
    advise(pages, pages.byteSize(), MADV_POPULATE_WRITE);
  }

  private static void advise(MemorySegment pages, long bytes, int advice) {
    call(
        "madvise",
        FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_LONG, JAVA_INT),
        pages,
        bytes,
        advice);
  }

  static boolean hasMemoryFiles() {
    return LINKER.defaultLookup().find("memfd_create").isPresent();
  }

  /** A descriptor, or -1. */
  static int createMemoryFile(MemorySegment name) {
    return (Integer)
        call("memfd_create", FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_INT), name, MFD_CLOEXEC);
  }

  static void close(int descriptor) {
    call("close", FunctionDescriptor.ofVoid(JAVA_INT), descriptor);
  }

  private static Object call(String name, FunctionDescriptor signature, Object... arguments) {
    try {
      return LINKER
          .downcallHandle(LINKER.defaultLookup().findOrThrow(name), signature)
          .invokeWithArguments(arguments);
    } catch (Throwable e) {
      throw new DeviceException(name + " failed", e);
    }
  }
}
