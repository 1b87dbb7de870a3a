package dev.baton.cli.up;

import dev.baton.cli.options.ModelOptions;
import dev.baton.cli.options.NodeOptions;
import dev.baton.cli.process.Shutdown;
import dev.baton.cli.process.Supervisor;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Two nodes that share namespaces and see each other's GPU, as {@code cuda_ipc} requires. */
@Command(
    name = "pair",
    description = "Runs a prefill and a decode node under one supervisor, with no router.",
    footer = {
      "%nExample:",
      "  baton pair --model Qwen/Qwen3-0.6B --prefill-devices 0 --decode-devices 1"
    })
public final class PairCommand implements Callable<Integer> {
  private static final Duration POLL = Duration.ofMillis(250);

  @Mixin ModelOptions model = new ModelOptions();

  @Option(
      names = "--host",
      paramLabel = "ADDRESS",
      description =
          "Where to listen, and where peers reach the nodes: no wildcard. Default: ${DEFAULT-VALUE}.")
  String host = "127.0.0.1";

  @Option(
      names = "--prefill-port",
      paramLabel = "N",
      description = "The prefill node's. Default: ${DEFAULT-VALUE}.")
  int prefillPort = 8100;

  @Option(
      names = "--decode-port",
      paramLabel = "N",
      description = "The decode node's. Default: ${DEFAULT-VALUE}.")
  int decodePort = 8200;

  @Option(
      names = "--port",
      paramLabel = "N",
      description = "For the pair's /live and /ready. Default: ${DEFAULT-VALUE}.")
  int port = 8300;

  @Option(
      names = "--cluster-token",
      paramLabel = "TOKEN",
      description =
          "The secret that routers and nodes share. Default, on loopback only: this user's own.")
  @Nullable String clusterToken;

  @Mixin PairLinks links = new PairLinks();
  @Mixin NodeOptions node = new NodeOptions();
  @Mixin RoleSplits splits = new RoleSplits();

  private final Supervisor supervisor = new Supervisor();

  @Override
  public Integer call() throws InterruptedException, URISyntaxException {
    if (IntStream.of(prefillPort, decodePort, port)
            .filter(p -> p > 0 && p <= 65_535)
            .distinct()
            .count()
        < 3) {
      throw new IllegalArgumentException(
          "--prefill-port, --decode-port and --port must be three different ports from 1 to 65535");
    }
    InetAddress address = address();
    URI prefill = new URI("http", null, address.getHostAddress(), prefillPort, null, null, null);
    URI decode = new URI("http", null, address.getHostAddress(), decodePort, null, null, null);
    LocalNodes nodes = new LocalNodes(supervisor, node, splits, model, clusterToken);
    Shutdown.drainAll(supervisor);
    links.applyTo(nodes);
    nodes.start(List.of(), List.of(prefill), List.of(decode));

    PairProbes probes = new PairProbes(prefill, decode);
    while (!probes.bothServe()) {
      supervisor.requireNoFailedStart();
      Thread.sleep(POLL);
    }
    supervisor.keepAlive();
    probes.listen(new InetSocketAddress(address, port));
    System.out.printf("The pair serves: --prefill-url %s --decode-url %s%n", prefill, decode);
    supervisor.awaitStop();
    return 0;
  }

  private InetAddress address() {
    InetAddress address;
    try {
      address = InetAddress.getByName(host);
    } catch (UnknownHostException e) {
      throw new IllegalArgumentException("--host names no address: " + e.getMessage());
    }
    if (address.isAnyLocalAddress()) {
      throw new IllegalArgumentException(
          "--host must be an address at which other nodes reach this pair, not a wildcard");
    }
    return address;
  }
}
