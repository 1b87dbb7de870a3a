package dev.baton.cli.doctor;

import dev.baton.cli.options.DeviceOptions;
import dev.baton.cli.process.Program;
import dev.baton.protocol.Wire;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Prints an examination, and succeeds if some path works. */
@Command(
    name = "doctor",
    description = {
      "Tries each transfer path, and prints the cure for what is missing.",
      "It needs no model, and exits with 1 if no path works."
    },
    footer = {"%nExamples:", "  baton doctor", "  baton doctor --peer http://127.0.0.1:8100"})
public final class DoctorCommand implements Callable<Integer> {
  /** For one answer. A GPU's driver can take many seconds to start. */
  private static final Duration DEADLINE = Duration.ofSeconds(45);

  @Option(
      names = "--peer",
      paramLabel = "URL",
      description =
          "A running node to read from, with its token in BATON_CLUSTER_TOKEN. Default: a second process on this host.")
  @Nullable String peer;

  @Option(names = "--json", description = "Prints JSON in place of tables.")
  boolean json;

  @Mixin DeviceOptions device = new DeviceOptions();

  @Option(
      names = "--host",
      paramLabel = "ADDRESS",
      description = "Where to listen. Default: loopback, or the address that routes to the peer.")
  @Nullable String host;

  @Override
  public Integer call() throws IOException, InterruptedException {
    Node node = peer == null ? null : Node.find(peer);
    List<String> examiner = new ArrayList<>(Program.EXAMINER.command(List.of()));
    InetAddress own = address(host, node);
    if (own.isLoopbackAddress()) {
      // It ends before the second compiler would pay, unless TLS needs its AES instructions.
      examiner.add(1, "-XX:TieredStopAtLevel=1");
    }
    String address = own.getHostAddress();
    Doctor doctor = new Doctor(() -> new Child(examiner, DEADLINE), address, node);
    Report report = doctor.examine(device.isAuto() ? null : device.kind());
    System.out.print(json ? Wire.JSON.writeValueAsString(report) + "\n" : Tables.of(report));
    return report.ok() ? 0 : 1;
  }

  /** A wildcard, as in a router's BATON_HOST, leaves the choice open. */
  static InetAddress address(@Nullable String host, @Nullable Node node) throws IOException {
    if (host != null) {
      try (Socket trial = new Socket()) {
        InetAddress given = InetAddress.getByName(host.strip());
        if (!given.isAnyLocalAddress()) {
          trial.bind(new InetSocketAddress(given, 0));
          return given;
        }
      } catch (IOException e) {
        throw new IOException(
            "--host %s is not an address of this host; another host's node goes in --peer"
                .formatted(host),
            e);
      }
    }
    return node == null ? InetAddress.getLoopbackAddress() : node.localAddress();
  }
}
