package dev.baton.transfer;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What links make a process hold, as Linux shows it. */
final class Holdings {
  private Holdings() {}

  /** Its transfer threads, its shared mappings, and its sockets and memory files. */
  static List<String> of(long pid) throws IOException {
    Path process = Path.of("/proc", Long.toString(pid));
    List<String> held = new ArrayList<>();
    for (Path entry : entries(process.resolve("task"), process.resolve("fd"))) {
      try {
        held.add(
            Files.isSymbolicLink(entry)
                ? Files.readSymbolicLink(entry).toString()
                : Files.readString(entry.resolve("comm")).strip() + " " + entry.getFileName());
      } catch (IOException released) {
        // It went between the listing and the look.
      }
    }
    held.addAll(Files.readAllLines(process.resolve("maps")));
    held.removeIf(name -> !name.matches("transfer-.*|socket:.*|.*memfd:baton.*"));
    return held;
  }

  static List<String> ofThisProcess() throws IOException {
    return of(ProcessHandle.current().pid());
  }

  private static List<Path> entries(Path threads, Path descriptors) throws IOException {
    try (Stream<Path> first = Files.list(threads);
        Stream<Path> second = Files.list(descriptors)) {
      return Stream.concat(first, second).toList();
    }
  }
}
