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

/**
 * Two network namespaces that pass for hosts, and a capture of every packet from or to the near
 * one's address. Closing it ends what was started on them.
 */
final class TwoHosts implements AutoCloseable {
  /** Not as root, since tcpdump would then change its user, and these namespaces have only one. */
  private static final String UNSHARE = "unshare -Umn --map-user=1 --map-group=1 --keep-caps";

  private static final Path SCRIPT =
      Installation.ROOT.resolve("integration-tests/src/test/resources/two-hosts.sh");

  final Host near;
  final Host far;

  private final List<Process> processes = new ArrayList<>();
  private final Process holder;
  private final Path packets;

  /** Skips the test where the tools or the right to make namespaces are missing, except in CI. */
  TwoHosts(Path folder) throws IOException, InterruptedException {
    String trial = UNSHARE + " ip link set lo up && command -v tcpdump && command -v curl";
    assumeTrue(
        new ProcessBuilder("sh", "-c", trial).start().waitFor() == 0
            || "true".equals(System.getenv("CI")),
        "needs ip, tcpdump, curl and the right to make user namespaces");
    packets = folder.resolve("packets");
    holder =
        new ProcessBuilder(
                "sh", "-c", "exec " + UNSHARE + " sh \"$0\" \"$1\"", "" + SCRIPT, "" + folder)
            .redirectErrorStream(true)
            .start();
    BufferedReader output = holder.inputReader(UTF_8);
    near = new Host("10.0.0.1", holder.pid());
    far = new Host("10.0.0.2", Long.parseLong(output.readLine()));
    assertThat(output.lines().limit(2).anyMatch(line -> line.contains("listening on")))
        .as("tcpdump has started")
        .isTrue();
  }

  /** One character for each byte so far. A last packet shows that all before it were written. */
  String captured() {
    String last = "the-end-of-the-capture";
    return await()
        .atMost(Cluster.PATIENCE)
        .until(
            () -> {
              far.run("bash", "-c", "echo %s > /dev/udp/%s/9".formatted(last, near.address));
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
