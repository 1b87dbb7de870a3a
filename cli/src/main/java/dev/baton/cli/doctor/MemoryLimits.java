package dev.baton.cli.doctor;

import java.io.IOException;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a process that is started from here may share and lock.
 *
 * @param shmBytes the size of /dev/shm, or 0 if there is none
 * @param lockedBytes null if there is no limit
 */
record MemoryLimits(long shmBytes, long shmFreeBytes, @Nullable Long lockedBytes) {
  private static final Pattern LOCKED = Pattern.compile("Max locked memory +(\\d+)");

  static MemoryLimits ofThisProcess() throws IOException {
    return read(Path.of("/dev/shm"), Path.of("/proc/self/limits"));
  }

  static MemoryLimits read(Path shm, Path limits) throws IOException {
    Matcher limit = LOCKED.matcher(Files.exists(limits) ? Files.readString(limits) : "");
    Long locked = limit.find() ? Long.valueOf(limit.group(1)) : null;
    if (!Files.isDirectory(shm)) {
      return new MemoryLimits(0, 0, locked);
    }
    FileStore store = Files.getFileStore(shm);
    return new MemoryLimits(store.getTotalSpace(), store.getUsableSpace(), locked);
  }
}
