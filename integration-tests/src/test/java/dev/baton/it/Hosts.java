package dev.baton.it;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;

/**
 * Network namespaces that pass for the hosts 10.0.0.1, 10.0.0.2 and so on, and a capture of every
 * packet between them or to the first one's own address. Closing it ends what was started on them.
 */
final class Hosts implements AutoCloseable {
  /** Not as root, since tcpdump would then change its user, and these namespaces have only one. */
  private static final String UNSHARE = "unshare -Umn --map-user=1 --map-group=1 --keep-caps";

  private static final Path SCRIPT =
      Installation.ROOT.resolve("integration-tests/src/test/resources/hosts.sh");

  private static final Pattern WAY = Pattern.compile("IP ([\\d.]+)\\.\\d+ > ([\\d.]+)\\.(\\d+):");

  private final List<Host> hosts = new ArrayList<>();
  private final List<Process> processes = new CopyOnWriteArrayList<>();
  private final Process holder;
  private final Path packets;

  /** Skips the test where the tools or the right to make namespaces are missing, except in CI. */
  Hosts(Path folder, int count) throws IOException, InterruptedException {
    String trial = UNSHARE + " ip link set lo up && command -v tcpdump && command -v curl";
    assumeTrue(
        new ProcessBuilder("sh", "-c", trial).start().waitFor() == 0
            || "true".equals(System.getenv("CI")),
        "needs ip, tcpdump, curl and the right to make user namespaces");
    packets = folder.resolve("packets");
    holder =
        new ProcessBuilder(
                "sh",
                "-c",
                "exec " + UNSHARE + " sh \"$0\" \"$@\"",
                "" + SCRIPT,
                "" + folder,
                "" + count)
            .redirectErrorStream(true)
            .start();
    BufferedReader output = holder.inputReader(UTF_8);
    for (int number = 1; number <= count; number++) {
      hosts.add(new Host("10.0.0." + number, Long.parseLong(output.readLine())));
    }
    assertThat(output.lines().limit(2).anyMatch(line -> line.contains("listening on")))
        .as("tcpdump has started")
        .isTrue();
  }

  Host at(String address) {
    return hosts.stream().filter(host -> host.address.equals(address)).findAny().orElseThrow();
  }

  /** Each connection or datagram between two hosts so far, as {@code from > to:port}. */
  List<String> connections() throws IOException, InterruptedException {
    captured();
    String starts = "tcp[tcpflags] & (tcp-syn|tcp-ack) == tcp-syn or (udp and not port 9)";
    // A packet may be half written, which ends tcpdump with an error.
    return WAY.matcher(
            hosts
                .getFirst()
                .run("sh", "-c", "tcpdump -nr - \"$1\" < \"$0\" || true", "" + packets, starts))
        .results()
        .filter(way -> !way.group(1).equals(way.group(2)))
        .map(way -> way.group(1) + " > " + way.group(2) + ":" + way.group(3))
        .distinct()
        .toList();
  }

  /** One character for each byte so far. A last packet shows that all before it were written. */
  String captured() {
    String last = "the-end-of-the-capture";
    return await()
        .atMost(Cluster.PATIENCE)
        .until(
            () -> {
              hosts.getLast().run("bash", "-c", "echo %s > /dev/udp/10.0.0.1/9".formatted(last));
              return Files.readString(packets, ISO_8859_1);
            },
            text -> text.contains(last));
  }

  @Override
  public void close() throws IOException, InterruptedException {
    processes.forEach(process -> process.destroyForcibly().onExit().join());
    holder.getOutputStream().close();
    holder.waitFor();
  }

  final class Host {
    final String address;

    private final long pid;

    private Host(String address, long pid) {
      this.address = address;
      this.pid = pid;
    }

    Process start(ProcessBuilder command) throws IOException {
      List<String> line =
          new ArrayList<>(
              List.of("nsenter", "-t" + pid, "-U", "-m", "-n", "--preserve-credentials"));
      line.addAll(command.command());
      processes.add(command.command(line).start());
      return processes.getLast();
    }

    /** What a command that must succeed has printed. */
    String run(String... command) throws IOException, InterruptedException {
      Process process = start(new ProcessBuilder(command).redirectErrorStream(true));
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      assertThat(process.waitFor()).as(output).isZero();
      return output;
    }

    /** As {@code address:port}, for TCP and UDP. */
    List<String> listeners() throws IOException, InterruptedException {
      return run("ss", "-Hltun")
          .lines()
          .map(line -> line.split("\\s+", -1)[4].replaceAll("\\[::ffff:|]", ""))
          .toList();
    }
  }
}
