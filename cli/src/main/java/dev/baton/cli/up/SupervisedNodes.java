package dev.baton.cli.up;

import dev.baton.cli.options.EncryptionOptions;
import dev.baton.cli.options.ModelOptions;
import dev.baton.cli.options.NodeOptions;
import dev.baton.cli.options.ServedNames;
import dev.baton.cli.process.Shutdown;
import dev.baton.cli.process.Supervisor;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Nodes under one supervisor with no router, as one container runs them. */
abstract class SupervisedNodes implements Callable<Integer> {
  private static final Duration POLL = Duration.ofMillis(250);

  @Mixin ModelOptions model = new ModelOptions();
  @Mixin ServedNames names = new ServedNames();

  @Option(
      names = "--host",
      paramLabel = "ADDRESS",
      description =
          "Where to listen, and where peers reach the nodes: no wildcard. Default: ${DEFAULT-VALUE}.")
  String host = "127.0.0.1";

  @Option(
      names = "--port",
      paramLabel = "N",
      description = "For /live and /ready of all the nodes together. Default: ${DEFAULT-VALUE}.")
  int port = 8300;

  @Option(
      names = "--cluster-token",
      paramLabel = "TOKEN",
      description =
          "The secret that routers and nodes share. Default, on loopback only: this user's own.")
  @Nullable String clusterToken;

  @Mixin EncryptionOptions tls = new EncryptionOptions();
  @Mixin NodeOptions node = new NodeOptions();

  private final Supervisor supervisor = new Supervisor();

  URI url(int nodePort) throws URISyntaxException {
    return new URI("http", null, address().getHostAddress(), nodePort, null, null, null);
  }

  /** They have yet to be started. {@code kvPorts} has the address of each. */
  LocalNodes nodes(RoleSplits splits, Map<URI, Integer> kvPorts) {
    LocalNodes nodes = new LocalNodes(supervisor, node, splits, model, clusterToken);
    Shutdown.drainAll(supervisor);
    nodes.customize((url, properties) ->
        properties
            .with("kv-port", kvPorts.getOrDefault(url, 0))
            .with("served-model-name", names.servedModelName)
            .with("encryption", tls.encryption));
    return nodes;
  }

  /** Returns the exit status, once the supervisor has stopped. */
  int serve(GroupProbes probes, String announcement) throws InterruptedException {
    while (!probes.allServe()) {
      supervisor.requireNoFailedStart();
      Thread.sleep(POLL);
    }
    supervisor.keepAlive();
    probes.listen(new InetSocketAddress(address(), port));
    System.out.println(announcement);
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
          "--host must be an address at which other nodes reach these, not a wildcard");
    }
    return address;
  }
}
