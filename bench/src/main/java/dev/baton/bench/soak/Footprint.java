package dev.baton.bench.soak;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What a Linux process holds that a dead peer could make it leak.
 *
 * @param connections live ones to or from the cluster's HTTP ports. They are pooled and come and
 *     go, so they are not among the descriptors.
 * @param residentBytes of private memory, and so without weights, shared pools and code
 */
public record Footprint(
    List<String> descriptors, int connections, List<String> sharedMappings, long residentBytes) {
  private static final String ESTABLISHED = "01";

  public static Footprint of(long pid, Set<Integer> httpPorts) throws IOException {
    Path process = Path.of("/proc/" + pid);
    Set<String> pooled = pooledSockets(process, httpPorts);
    List<String> descriptors = descriptors(process);
    int connections = (int) descriptors.stream().filter(pooled::contains).count();
    // A jar is opened when a class is first needed.
    descriptors.removeIf(target -> pooled.contains(target) || target.endsWith(".jar"));
    List<String> shared =
        Files.readAllLines(process.resolve("maps")).stream()
            .filter(line -> line.matches("\\S+ ...s .*"))
            .toList();
    long residentKib =
        Files.readAllLines(process.resolve("status")).stream()
            .filter(line -> line.startsWith("RssAnon:"))
            .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
            .findAny()
            .orElseThrow(() -> new IOException("the kernel does not report RssAnon in " + process));
    return new Footprint(descriptors, connections, shared, residentKib << 10);
  }

  private static List<String> descriptors(Path process) throws IOException {
    List<String> targets = new ArrayList<>();
    try (Stream<Path> open = Files.list(process.resolve("fd"))) {
      for (Path descriptor : open.toList()) {
        try {
          targets.add(Files.readSymbolicLink(descriptor).toString());
        } catch (NoSuchFileException _) {
          // it has just been closed
        }
      }
    }
    return targets;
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
