package dev.baton.cli.up;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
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
public final class PairCommand extends SupervisedNodes {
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
      names = "--prefill-kv-port",
      paramLabel = "N",
      description = "The prefill node's --kv-port. Default: free ones.")
  int prefillKvPort;

  @Option(
      names = "--decode-kv-port",
      paramLabel = "N",
      description = "The decode node's --kv-port. Default: free ones.")
  int decodeKvPort;

  @Mixin RoleSplits splits = new RoleSplits();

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
    URI prefill = url("--prefill-port", prefillPort);
    URI decode = url("--decode-port", decodePort);
    nodes(splits, Map.of(prefill, prefillKvPort, decode, decodeKvPort))
        .start(List.of(), List.of(prefill), List.of(decode));
    // The decode node can serve alone while the other restarts.
    return serve(
        new GroupProbes(List.of(prefill, decode), List.of(decode)),
        "The pair serves: --prefill-url %s --decode-url %s".formatted(prefill, decode));
  }
}
