package dev.baton.cli.up;

import static java.util.Objects.requireNonNullElse;

import dev.baton.cli.options.ModelOptions;
import dev.baton.cli.options.NodeOptions;
import dev.baton.cli.options.Properties;
import dev.baton.cli.options.RouterOptions;
import dev.baton.cli.options.Secret;
import dev.baton.cli.process.Program;
import dev.baton.cli.process.Shutdown;
import dev.baton.cli.process.Supervisor;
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
      "Starts a router, prefill nodes and decode nodes on this host.",
      "It binds loopback, restarts a process that dies, and runs until Ctrl-C."
    },
    footer = {
      "%nExamples:",
      "  baton up",
      "  baton up --model Qwen/Qwen3-0.6B --decode 2 --disaggregate always"
    })
public final class UpCommand implements Callable<Integer> {
  private static final String LOOPBACK = "127.0.0.1";
  private static final String ROUTER = "router";

  @Mixin ModelOptions model = new ModelOptions();

  @Option(
      names = "--port",
      paramLabel = "N",
      description = "The router's. Default: 8000. 0 takes a free one.")
  int port = 8000;

  @Option(
      names = "--prefill",
      paramLabel = "N",
      description = "Prefill nodes. Default: 1. 0 gives plain replicas.")
  int prefill = 1;

  @Option(names = "--decode", paramLabel = "N", description = "Decode nodes. Default: 1.")
  int decode = 1;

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
    checkCounts();
    Map<String, String> secrets = new HashMap<>(router.secrets());
    secrets.putAll(Secret.CLUSTER_TOKEN.with(clusterToken));
    if (router.disaggregate == RouterOptions.Disaggregate.NEVER) {
      prefill = 0; // they would only take cores and memory from the decode nodes
    }
    URI url = loopback(port == 0 ? ports.any() : ports.exactly(port));
    LocalNodes nodes = new LocalNodes(supervisor, node, splits, model, clusterToken);
    String name = requireNonNullElse(router.servedModelName, model.model);

    System.err.printf("Starting a router, %d prefill and %d decode node(s)%n", prefill, decode);
    Shutdown.routerFirst(supervisor, ROUTER);
    List<URI> prefills = freeUrls(prefill);
    List<URI> decodes = freeUrls(decode);
    nodes.start(prefills, decodes);
    Properties routing =
        Properties.of(router)
            .with("supervised", true)
            .with("host", url.getHost())
            .with("port", url.getPort())
            .with("model", nodes.model())
            .with("load-format", model.loadFormat)
            .with("served-model-name", name)
            .with("prefill-url", prefills)
            .with("decode-url", decodes);
    supervisor.start(ROUTER, Program.ROUTER.command(routing.arguments()), secrets);

    new Readiness(url, router.adminSecret()).await(prefill, decode, supervisor);
    supervisor.keepAlive();
    System.out.print(announcement(url, name, router.apiKey != null));
    if (model.loadFormat.isDummy()) {
      System.out.printf("WARNING: %s%n%n", LoadFormat.DUMMY_WARNING);
    }
    supervisor.awaitStop();
    return 0;
  }

  private void checkCounts() {
    if (decode < 1 || prefill < 0) {
      throw new IllegalArgumentException("--decode must be at least 1, and --prefill at least 0");
    }
    if (prefill == 0 && router.disaggregate == RouterOptions.Disaggregate.ALWAYS) {
      throw new IllegalArgumentException("--disaggregate always needs --prefill 1 or more");
    }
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
