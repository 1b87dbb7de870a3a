package dev.baton.cli.bench;

import dev.baton.bench.serve.Server;
import dev.baton.cli.options.Secret;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How a benchmark asks a running server. */
final class ClientOptions {
  static final String USUAL_URL = "http://127.0.0.1:8000";

  @Option(names = "--api-key", paramLabel = "KEY", description = "Sent as a bearer token.")
  @Nullable String apiKey;

  @Option(
      names = "--model",
      paramLabel = "NAME",
      description = "The name to ask for. Default: the first that the server lists.")
  @Nullable String model;

  Server server(String url) {
    return new Server(url, Secret.API_KEY.with(apiKey).get(Secret.API_KEY.variable()));
  }
}
