package dev.baton.transfer;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What links make a process hold, as Linux shows it. */
final class Holdings {
  private Holdings() {}

  /** Its transfer threads, its shared mappings, and its sockets and memory files. */
  static List<String> of(long pid) throws IOException {
    Path process = Path.of("/proc", Long.toString(pid));
    List<String> held = new ArrayList<>(descriptors(pid).values());
    for (Path thread : entries(process.resolve("task"))) {
      try {
        held.add(Files.readString(thread.resolve("comm")).strip() + " " + thread.getFileName());
      } catch (IOException released) {
        // It went between the listing and the look.
      }
    }
    held.addAll(Files.readAllLines(process.resolve("maps")));
    held.removeIf(name -> !name.matches("transfer-.*|socket:.*|.*memfd:baton.*|.*/ucx_shm.*"));
    return held;
  }

  static List<String> ofThisProcess() throws IOException {
    return of(ProcessHandle.current().pid());
  }

  /** Each of its open files, by its place under /proc. */
  static Map<Path, String> descriptors(long pid) throws IOException {
    Map<Path, String> open = new HashMap<>();
    for (Path entry : entries(Path.of("/proc/" + pid, "fd"))) {
      try {
        open.put(entry, Files.readSymbolicLink(entry).toString());
      } catch (IOException released) {
        // It went between the listing and the look.
      }
    }
    return open;
  }

  private static List<Path> entries(Path folder) throws IOException {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.toList();
    }
  }
}
