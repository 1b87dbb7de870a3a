package dev.baton.cli.up;

import static java.util.Objects.requireNonNullElse;

import dev.baton.cli.options.ModelOptions;
import dev.baton.cli.options.NodeOptions;
import dev.baton.cli.options.Properties;
import dev.baton.cli.options.RouterOptions;
import dev.baton.cli.options.Secret;
import dev.baton.cli.process.Program;
import dev.baton.cli.process.Supervisor;
import dev.baton.device.DeviceKind;
import dev.baton.device.Devices;
import dev.baton.protocol.Role;
import dev.baton.protocol.Wire;
import java.net.URI;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Starts a router and its nodes on loopback, and keeps them running until it is stopped. */
@Command(name = "up", description = "Starts a router, prefill nodes and decode nodes on this host.")
public final class UpCommand implements Callable<Integer> {
  private static final String LOOPBACK = "127.0.0.1";

  @Mixin ModelOptions model = new ModelOptions();

  @Option(names = "--port", paramLabel = "N", description = "Default: 8000. 0 takes a free one.")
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
  String clusterToken = newToken();

  @Mixin RouterOptions router = new RouterOptions();
  @Mixin NodeOptions node = new NodeOptions();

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
    DeviceKind kind = node.device.kind();
    Path folder = model.fetch().path().toAbsolutePath();
    String name = requireNonNullElse(router.servedModelName, model.model);

    System.err.printf("Starting a router, %d prefill and %d decode node(s)%n", prefill, decode);
    Runtime.getRuntime().addShutdownHook(new Thread(supervisor::stop));
    List<Shares.Share> shares =
        Shares.divide(
            prefill + decode,
            Runtime.getRuntime().availableProcessors(),
            Math.max(1, Devices.count(kind)), // with none, the nodes say what is missing
            node.gpuMemoryUtilization);
    Properties routing =
        listening(Properties.of(router), url, folder)
            .with("served-model-name", name)
            .with("decode-url", startNodes(Role.DECODE, shares.subList(0, decode), kind, folder))
            .with(
                "prefill-url",
                startNodes(Role.PREFILL, shares.subList(decode, shares.size()), kind, folder));
    supervisor.start("router", Program.ROUTER.command(routing.arguments()), secrets);

    new Readiness(url, router.operatorToken).await(prefill, decode, supervisor);
    supervisor.keepAlive();
    System.out.print(announcement(url, name, router.apiKey != null));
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
    if (!(node.gpuMemoryUtilization > 0 && node.gpuMemoryUtilization <= 1)) {
      throw new IllegalArgumentException("--gpu-memory-utilization must be above 0 and at most 1");
    }
  }

  private List<URI> startNodes(Role role, List<Shares.Share> shares, DeviceKind kind, Path folder) {
    List<URI> urls = new ArrayList<>();
    for (Shares.Share share : shares) {
      URI url = loopback(ports.any());
      Properties properties =
          listening(Properties.of(node), url, folder)
              .with("device", kind)
              .with("device-index", share.deviceIndex())
              .with("gpu-memory-utilization", share.gpuMemory())
              .with("threads", requireNonNullElse(node.threads, share.threads()));
      Program program = role == Role.PREFILL ? Program.PREFILL : Program.DECODE;
      supervisor.start(
          role + " node at " + url,
          program.command(properties.arguments()),
          Secret.CLUSTER_TOKEN.with(clusterToken));
      urls.add(url);
    }
    return urls;
  }

  private static Properties listening(Properties properties, URI url, Path folder) {
    return properties.with("host", url.getHost()).with("port", url.getPort()).with("model", folder);
  }

  private static String newToken() {
    byte[] bytes = new byte[32];
    new SecureRandom().nextBytes(bytes);
    return HexFormat.of().formatHex(bytes);
  }

  private static URI loopback(int port) {
    return URI.create("http://" + LOOPBACK + ":" + port);
  }

  static String announcement(URI url, String name, boolean needsKey) {
    return String.format(
        """

        Baton serves %2$s at %1$s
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
