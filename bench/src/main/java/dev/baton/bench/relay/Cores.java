package dev.baton.bench.relay;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Until it is closed, keeps this process off its last core, which is the routers'. Linux only. */
final class Cores implements AutoCloseable {
  private static final String ALLOWED = "Cpus_allowed_list:";

  /** taskset fails if a thread ends while it goes through them. */
  private static final int MAX_TRIES = 10;

  private final List<String> all;

  Cores() throws IOException {
    all =
        Files.readAllLines(Path.of("/proc/self/status")).stream()
            .filter(line -> line.startsWith(ALLOWED))
            .flatMap(line -> parse(line.substring(ALLOWED.length())).stream())
            .toList();
    confineThisProcess(all.subList(0, Math.max(1, all.size() - 1)));
  }

  /** Of a list such as {@code 0-3,8}. */
  static List<String> parse(String list) {
    return Arrays.stream(list.strip().split(",", -1))
        .map(range -> Arrays.stream(range.split("-", -1)).map(Integer::valueOf).toList())
        .flatMapToInt(ends -> IntStream.rangeClosed(ends.getFirst(), ends.getLast()))
        .mapToObj(String::valueOf)
        .toList();
  }

  List<String> onRoutersCore(List<String> command) {
    return Stream.concat(
            Stream.of("/usr/bin/env", "taskset", "-c", all.getLast()), command.stream())
        .toList();
  }

  private static void confineThisProcess(List<String> cores) throws IOException {
    String pid = String.valueOf(ProcessHandle.current().pid());
    for (int tries = 1; ; tries++) {
      Process taskset =
          new ProcessBuilder("taskset", "-a", "-c", "-p", String.join(",", cores), pid)
              .redirectOutput(ProcessBuilder.Redirect.DISCARD)
              .start();
      if (taskset.onExit().join().exitValue() == 0) {
        return;
      }
      if (tries == MAX_TRIES) {
        throw new IOException("taskset has failed: " + taskset.errorReader().readLine());
      }
    }
  }

  @Override
  public void close() throws IOException {
    confineThisProcess(all);
  }
}
