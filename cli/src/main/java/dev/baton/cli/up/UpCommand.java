package dev.baton.cli.up;

import static java.util.Objects.requireNonNullElseGet;

import dev.baton.cli.check.RouterCalls;
import dev.baton.cli.options.HubOptions;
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
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Starts a router and its nodes, and keeps them running until it is stopped. */
@Command(
    name = "up",
    description = {
      "Starts a router and its nodes on this host.",
      "It restarts a process that dies, and runs until Ctrl-C."
    },
    footer = {
      "%nExamples:",
      "  baton up",
      "  baton up --model Qwen/Qwen3-0.6B --nodes 4 --host 0.0.0.0",
      "  baton up --model Qwen/Qwen3-0.6B --decode 2 --disaggregate always"
    })
public class UpCommand implements Callable<Integer> {
  private static final String LOOPBACK = "127.0.0.1";
  private static final String ROUTER = "router";

  @Mixin protected ModelOptions model = new ModelOptions();
  @Mixin ServedNames names = new ServedNames();

  @Mixin HubOptions hub = new HubOptions();

  @Option(
      names = "--host",
      paramLabel = "ADDRESS",
      description =
          "Where the router listens. Beyond loopback, missing secrets are made and printed. Default: ${DEFAULT-VALUE}.")
  String host = LOOPBACK;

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
  @Nullable String clusterToken;

  @Mixin RouterOptions router = new RouterOptions();
  @Mixin protected NodeOptions node = new NodeOptions();
  @Mixin RoleSplits splits = new RoleSplits();

  private final Ports ports = new Ports();
  private final Supervisor supervisor = new Supervisor();

  @Override
  public Integer call() throws InterruptedException, URISyntaxException {
    model.environment = hub.environment();
    List<String> problems = problems();
    if (!problems.isEmpty()) {
      throw new IllegalArgumentException(
          problems.size() == 1
              ? problems.getFirst()
              : problems.size() + " things must change:\n  " + String.join("\n  ", problems));
    }
    InetAddress address = Ports.address(host);
    String token = requireNonNullElseGet(clusterToken, ClusterToken::newSecret);
    Map<Secret, String> made = address.isLoopbackAddress() ? Map.of() : makeMissingSecrets(token);
    URI url = routerUrl(address);
    List<String> served = names.or(model.model);
    NodeCounts.Counts wanted = wanted();
    start(wanted, new InetSocketAddress(address, url.getPort()), served, token);

    String secret = router.access.adminSecret().orElse(null);
    new Readiness(new RouterCalls(url, secret, router.sslCertfile))
        .await(wanted, router.disaggregate, supervisor);
    supervisor.keepAlive();
    System.out.print(
        new Announcement(url, address, served.getFirst(), router.access.hasApiKey(), made).text());
    if (model.loadFormat.isDummy()) {
      System.out.printf("WARNING: %s%n%n", LoadFormat.DUMMY_WARNING);
    }
    supervisor.awaitStop();
    return 0;
  }

  /** All that can be found before the model is fetched, which may take long. */
  protected List<String> problems() {
    List<String> problems = new ArrayList<>(router.unreadableFiles());
    List<Runnable> checks =
        List.of(
            this::wanted,
            router.access::secrets,
            router::requireBothTlsFiles,
            () -> Ports.requireFree(Ports.address(host), "--port", port));
    for (Runnable check : checks) {
      try {
        check.run();
      } catch (IllegalArgumentException e) {
        problems.add(e.getMessage());
      }
    }
    return problems;
  }

  /** How many nodes can have a GPU to themselves. {@code --devices} gives all the same cards. */
  protected int places() {
    DeviceKind kind = node.device.kind();
    if (kind == DeviceKind.CPU) {
      return 0;
    }
    return node.stages.devices().values().isEmpty() ? LocalNodes.devices(kind) : 1;
  }

  private NodeCounts.Counts wanted() {
    return counts.resolve(router.disaggregate, splits.firstGiven(), places());
  }

  private Map<Secret, String> makeMissingSecrets(String token) {
    Map<Secret, String> made = router.access.makeMissing();
    if (clusterToken == null) {
      made.put(Secret.CLUSTER_TOKEN, token);
    }
    return made;
  }

  /** As this host reaches it. */
  private URI routerUrl(InetAddress address) throws URISyntaxException {
    ports.reserve(port);
    return new URI(
        router.hasTls() ? "https" : "http",
        null,
        address.isAnyLocalAddress() ? LOOPBACK : address.getHostAddress(),
        port == 0 ? ports.any(address) : port,
        null,
        null,
        null);
  }

  /** The nodes stay on loopback, wherever the router listens. */
  private void start(
      NodeCounts.Counts wanted, InetSocketAddress listen, List<String> served, String token) {
    Map<String, String> secrets = new HashMap<>(router.access.secrets());
    secrets.putAll(Secret.CLUSTER_TOKEN.with(token));
    LocalNodes nodes = new LocalNodes(supervisor, node, splits, model, token);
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
            .with("host", listen.getAddress().getHostAddress())
            .with("port", listen.getPort())
            .with("model", nodes.model())
            .with("load-format", model.loadFormat)
            .with("max-model-len", "") // the nodes', whatever its variable says
            .with("served-model-name", served)
            .with("node-url", flexible)
            .with("prefill-url", prefills)
            .with("decode-url", decodes);
    supervisor.start(ROUTER, Program.ROUTER.command(routing.arguments()), secrets);
  }

  private List<URI> freeUrls(int count) {
    return Stream.generate(() -> URI.create("http://" + LOOPBACK + ":" + ports.any()))
        .limit(count)
        .toList();
  }
}
