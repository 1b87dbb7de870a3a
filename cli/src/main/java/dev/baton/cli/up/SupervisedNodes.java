package dev.baton.cli.up;

import dev.baton.cli.options.JoinOptions;
import dev.baton.cli.options.MemberOptions;
import dev.baton.cli.options.ModelOptions;
import dev.baton.cli.options.NodeOptions;
import dev.baton.cli.options.ServedNames;
import dev.baton.cli.process.Shutdown;
import dev.baton.cli.process.Supervisor;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Nodes under one supervisor with no router, as one container runs them. */
abstract class SupervisedNodes implements Callable<Integer> {
  private static final Duration POLL = Duration.ofMillis(250);

  @Mixin ModelOptions model = new ModelOptions();
  @Mixin ServedNames names = new ServedNames();

  @Mixin MemberOptions member = new MemberOptions();

  @Option(
      names = "--port",
      paramLabel = "N",
      description = "For /live and /ready of all the nodes together. Default: ${DEFAULT-VALUE}.")
  int port = 8300;

  @Mixin NodeOptions node = new NodeOptions();
  @Mixin JoinOptions join = new JoinOptions();

  private final Supervisor supervisor = new Supervisor();

  /** The port comes from that flag, and must be free. */
  URI url(String flag, int nodePort) throws URISyntaxException {
    Ports.requireFree(address(), flag, nodePort);
    return new URI("http", null, address().getHostAddress(), nodePort, null, null, null);
  }

  /** They have yet to be started. {@code kvPorts} has the address of each. */
  LocalNodes nodes(RoleSplits splits, Map<URI, Integer> kvPorts) {
    Ports.requireFree(address(), "--port", port);
    LocalNodes nodes = new LocalNodes(supervisor, node, splits, model, member.clusterToken);
    Shutdown.drainAll(supervisor);
    nodes.customize((url, properties) ->
        join.addTo(properties)
            .with("kv-port", kvPorts.getOrDefault(url, 0))
            .with("served-model-name", names.servedModelName)
            .with("encryption", member.encryption));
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
    InetAddress address = Ports.address(member.host);
    if (address.isAnyLocalAddress()) {
      throw new IllegalArgumentException(
          "--host must be an address at which other nodes reach these, not a wildcard");
    }
    return address;
  }
}
