package dev.baton.device.host;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.baton.device.Device;
import dev.baton.device.DeviceException;
import dev.baton.device.HostBuffer;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A Linux memory file, which another process opens through /proc. It has no name in /dev/shm, so
 * that folder's size does not bound it and a killed process leaves nothing behind.
 *
 * @param handle the file's place under /proc, and its name
 */
record SharedPages(Device device, MemorySegment segment, Arena arena, String handle)
    implements HostBuffer {
  private static final Pattern HANDLE = Pattern.compile("(/proc/\\d+/fd/\\d+) (baton-[-0-9a-f]+)");

  /** Empty where there are no memory files or no /proc: another system, or a strict sandbox. */
  @SuppressWarnings("MustBeClosedChecker") // the buffer owns the arena
  static Optional<HostBuffer> allocate(Device device, long bytes) {
    if (!Libc.hasMemoryFiles()) {
      return Optional.empty();
    }
    String name = "baton-" + UUID.randomUUID();
    Arena arena = Arena.ofShared();
    int descriptor = Libc.createMemoryFile(arena.allocateFrom(name));
    MemorySegment.NULL.reinterpret(arena, _ -> Libc.close(descriptor));
    try (FileChannel file = FileChannel.open(Path.of("/proc/self/fd/" + descriptor), READ, WRITE)) {
      String handle =
          "/proc/%s/fd/%s %s".formatted(ProcessHandle.current().pid(), descriptor, name);
      return Optional.of(
          new SharedPages(
              device, file.map(FileChannel.MapMode.READ_WRITE, 0, bytes, arena), arena, handle));
    } catch (IOException e) {
      arena.close();
      return Optional.empty();
    }
  }

  @SuppressWarnings("MustBeClosedChecker") // the buffer owns the arena
  static SharedPages map(Device device, byte[] exported, long bytes) {
    Matcher handle = HANDLE.matcher(new String(exported, UTF_8));
    if (!handle.matches()) {
      throw new DeviceException("the handle is not that of host memory");
    }
    Path path = Path.of(handle.group(1));
    Arena arena = Arena.ofShared();
    try {
      // In another PID namespace the same numbers name some other file.
      if (!Files.readSymbolicLink(path).toString().startsWith("/memfd:" + handle.group(2))) {
        throw new IOException("it is another file");
      }
      try (FileChannel file = FileChannel.open(path, READ, WRITE)) {
        if (file.size() < bytes) {
          throw new IOException("it has only " + file.size() + " bytes");
        }
        return new SharedPages(
            device,
            file.map(FileChannel.MapMode.READ_WRITE, 0, bytes, arena),
            arena,
            handle.group());
      }
    } catch (IOException e) {
      arena.close();
      throw new DeviceException("cannot map " + path + ": " + e, e);
    }
  }

  @Override
  public void populate(long offset, long bytes) {
    Libc.populate(segment.asSlice(offset, bytes));
  }

  @Override
  public byte[] export() {
    return handle.getBytes(UTF_8);
  }

  @Override
  public void close() {
    arena.close();
  }
}
