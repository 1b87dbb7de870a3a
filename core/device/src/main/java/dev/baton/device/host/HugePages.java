package dev.baton.device.host;

import dev.baton.device.DeviceException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Private memory for weights. Every step reads all of it, so it spares the TLB where it can. */
public final class HugePages {
  private static final long PAGE_BYTES = 2 << 20;

  private HugePages() {}

  /**
   * The content is undefined, and the arena frees it.
   *
   * @throws DeviceException if it cannot fit, which the kernel would answer by killing the process
   */
  public static MemorySegment allocate(long bytes, Arena arena) {
    long total = new HostDevice().totalBytes();
    if (bytes > total) {
      throw new DeviceException(
          "the weights take %,d MiB, but this host or container has %,d MiB; give it more memory, or use a smaller model"
              .formatted(bytes >> 20, total >> 20));
    }
    MemorySegment pages = Libc.allocatePages(PAGE_BYTES, bytes);
    Libc.adviseHugePages(pages, bytes);
    return pages.reinterpret(bytes, arena, Libc::free);
  }
}
