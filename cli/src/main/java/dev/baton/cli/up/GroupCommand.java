package dev.baton.cli.up;

import static java.util.Objects.requireNonNullElseGet;
import static java.util.stream.Collectors.joining;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Unpinned nodes that share namespaces and see each other's GPUs, as {@code cuda_ipc} requires. */
@Command(
    name = "group",
    description =
        "Runs nodes whose roles the cluster chooses under one supervisor, with no router.",
    footer = {"%nExample:", "  baton group --model Qwen/Qwen3-8B --nodes 8"})
public final class GroupCommand extends SupervisedNodes {
  /** One for HTTP, and up to 34 for KV. The chart's NetworkPolicy counts on this. */
  private static final int PORTS_PER_NODE = 40;

  @Option(
      names = "--nodes",
      paramLabel = "N",
      description = "How many. Default: one for each GPU, or one on the CPU.")
  @Nullable Integer count;

  @Option(
      names = "--first-port",
      paramLabel = "N",
      description =
          "The first node's. Each further node's is 40 higher, and its KV takes those that follow. Default: 8400.")
  int firstPort = 8400;

  @Override
  public Integer call() throws InterruptedException, URISyntaxException {
    int nodes = requireNonNullElseGet(count, () -> LocalNodes.devices(node.device.kind()));
    long end = firstPort + (long) nodes * PORTS_PER_NODE;
    if (nodes < 1) {
      throw new IllegalArgumentException("--nodes must be at least 1");
    }
    if (firstPort < 1
        || end > 65_536
        || port < 1
        || port > 65_535
        || (port >= firstPort && port < end)) {
      throw new IllegalArgumentException(
          "the nodes take ports %d to %d from --first-port; those and --port must be different ports from 1 to 65535"
              .formatted(firstPort, end - 1));
    }
    Map<URI, Integer> kvPorts = new LinkedHashMap<>();
    for (int own = firstPort; own < end; own += PORTS_PER_NODE) {
      kvPorts.put(url("--first-port", own), own + 1);
    }
    List<URI> urls = List.copyOf(kvPorts.keySet());
    nodes(new RoleSplits(), kvPorts).start(urls, List.of(), List.of());
    return serve(
        new GroupProbes(urls, urls),
        urls.stream()
            .map(URI::toString)
            .collect(joining(",", "The group serves: --node-url ", "")));
  }
}
