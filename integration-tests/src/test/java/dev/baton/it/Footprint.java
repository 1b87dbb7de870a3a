package dev.baton.it;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** What a process holds that a dead peer could make it leak. */
record Footprint(List<String> descriptors, List<String> sharedMappings) {
  private static final String ESTABLISHED = "01";

  /** Leaves out live connections to or from these ports, which are pooled and come and go. */
  static Footprint of(long pid, Set<Integer> httpPorts) throws IOException {
    Path process = Path.of("/proc/" + pid);
    Set<String> pooled = pooledSockets(process, httpPorts);
    List<String> descriptors = new ArrayList<>();
    try (Stream<Path> open = Files.list(process.resolve("fd"))) {
      for (Path descriptor : open.toList()) {
        descriptors.add(Files.readSymbolicLink(descriptor).toString());
      }
    }
    // A jar is opened when a class is first needed.
    descriptors.removeIf(target -> pooled.contains(target) || target.endsWith(".jar"));
    List<String> shared =
        Files.readAllLines(process.resolve("maps")).stream()
            .filter(line -> line.matches("\\S+ ...s .*"))
            .toList();
    return new Footprint(descriptors, shared);
  }

  private static Set<String> pooledSockets(Path process, Set<Integer> ports) throws IOException {
    Set<String> sockets = new HashSet<>();
    for (Path table : List.of(process.resolve("net/tcp"), process.resolve("net/tcp6"))) {
      for (String line : Files.exists(table) ? Files.readAllLines(table) : List.<String>of()) {
        String[] fields = line.strip().split("\\s+", -1);
        if (fields[3].equals(ESTABLISHED)
            && (ports.contains(port(fields[1])) || ports.contains(port(fields[2])))) {
          sockets.add("socket:[" + fields[9] + "]");
        }
      }
    }
    return sockets;
  }

  private static int port(String address) {
    return Integer.parseInt(address.substring(address.indexOf(':') + 1), 16);
  }
}
