package dev.baton.cli.up;

import dev.baton.cli.options.ModelOptions;
import dev.baton.cli.options.NodeOptions;
import dev.baton.cli.options.Properties;
import dev.baton.cli.options.RouterOptions;
import dev.baton.cli.options.Secret;
import dev.baton.cli.options.ServedNames;
import dev.baton.cli.process.Program;
import dev.baton.cli.process.Shutdown;
import dev.baton.cli.process.Supervisor;
import dev.baton.device.DeviceKind;
import dev.baton.model.LoadFormat;
import dev.baton.protocol.ClusterToken;
import dev.baton.protocol.Wire;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Starts a router and its nodes on loopback, and keeps them running until it is stopped. */
@Command(
    name = "up",
    description = {
      "Starts a router and its nodes on this host.",
      "It binds loopback, restarts a process that dies, and runs until Ctrl-C."
    },
    footer = {
      "%nExamples:",
      "  baton up",
      "  baton up --model Qwen/Qwen3-0.6B --nodes 4",
      "  baton up --model Qwen/Qwen3-0.6B --decode 2 --disaggregate always"
    })
public final class UpCommand implements Callable<Integer> {
  private static final String LOOPBACK = "127.0.0.1";
  private static final String ROUTER = "router";

  @Mixin ModelOptions model = new ModelOptions();
  @Mixin ServedNames names = new ServedNames();

  @Option(
      names = "--port",
      paramLabel = "N",
      description = "The router's. Default: 8000. 0 takes a free one.")
  int port = 8000;

  @Mixin NodeCounts counts = new NodeCounts();

  @Option(
      names = "--cluster-token",
      paramLabel = "TOKEN",
      description = "The secret that the router and the nodes share. Default: a new one.")
  String clusterToken = ClusterToken.newSecret();

  @Mixin RouterOptions router = new RouterOptions();
  @Mixin NodeOptions node = new NodeOptions();
  @Mixin RoleSplits splits = new RoleSplits();

  private final Ports ports = new Ports();
  private final Supervisor supervisor = new Supervisor();

  @Override
  public Integer call() throws InterruptedException {
    NodeCounts.Counts wanted = counts.resolve(router.disaggregate, splits.firstGiven(), places());
    Map<String, String> secrets = new HashMap<>(router.secrets());
    secrets.putAll(Secret.CLUSTER_TOKEN.with(clusterToken));
    URI url = loopback(port == 0 ? ports.any() : ports.exactly(port));
    LocalNodes nodes = new LocalNodes(supervisor, node, splits, model, clusterToken);
    List<String> served = names.or(model.model);
    nodes.customize((_, properties) -> properties.with("served-model-name", served));

    System.err.printf("Starting %s%n", wanted.describe());
    Shutdown.routerFirst(supervisor, ROUTER);
    List<URI> flexible = freeUrls(wanted.flexible());
    List<URI> prefills = freeUrls(wanted.prefills());
    List<URI> decodes = freeUrls(wanted.decodes());
    nodes.start(flexible, prefills, decodes);
    Properties routing =
        Properties.of(router)
            .with("supervised", true)
            .with("host", url.getHost())
            .with("port", url.getPort())
            .with("model", nodes.model())
            .with("load-format", model.loadFormat)
            .with("served-model-name", served)
            .with("node-url", flexible)
            .with("prefill-url", prefills)
            .with("decode-url", decodes);
    supervisor.start(ROUTER, Program.ROUTER.command(routing.arguments()), secrets);

    new Readiness(url, router.adminSecret()).await(wanted, router.disaggregate, supervisor);
    supervisor.keepAlive();
    System.out.print(announcement(url, served.getFirst(), router.apiKey != null));
    if (model.loadFormat.isDummy()) {
      System.out.printf("WARNING: %s%n%n", LoadFormat.DUMMY_WARNING);
    }
    supervisor.awaitStop();
    return 0;
  }

  /** {@code --devices} gives all nodes the same cards. */
  private int places() {
    DeviceKind kind = node.device.kind();
    if (kind == DeviceKind.CPU) {
      return 0;
    }
    return node.stages.devices().values().isEmpty() ? LocalNodes.devices(kind) : 1;
  }

  private List<URI> freeUrls(int count) {
    return Stream.generate(() -> loopback(ports.any())).limit(count).toList();
  }

  private static URI loopback(int port) {
    return URI.create("http://" + LOOPBACK + ":" + port);
  }

  static String announcement(URI url, String name, boolean needsKey) {
    return String.format(
        """

        Baton serves %2$s at %1$s
        Its console is at %1$s/
        Ctrl-C stops it. Try:

          curl %1$s/v1/chat/completions -H 'Content-Type: application/json' %4$s\
        -d '{"model": %3$s, "messages": [{"role": "user", "content": "Hello!"}]}'

        """,
        url,
        name,
        Wire.JSON.writeValueAsString(name).replace("'", "'\\''"),
        needsKey ? "-H \"Authorization: Bearer $BATON_API_KEY\" " : "");
  }
}
