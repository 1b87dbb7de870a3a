package dev.baton.cli.bench;

import dev.baton.bench.Report;
import dev.baton.bench.serve.ServerKinds;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Times each kind of request on a running server. */
@Command(
    name = "kinds",
    description =
        "Measures what penalties, schemas and other kinds of request cost on an idle server, beside a plain one.",
    footer = {"%nExample:", "  baton bench kinds --kinds 'schema|tool' --rounds 5"})
final class KindsCommand extends BenchCommand.Benchmark {
  @Option(
      names = "--base-url",
      paramLabel = "URL",
      description = "The server. Default: ${DEFAULT-VALUE}.")
  String url = ClientOptions.USUAL_URL;

  @Mixin ClientOptions client = new ClientOptions();
  @Mixin KindsOptions kinds = new KindsOptions();

  @Override
  Report measure() throws IOException {
    return ServerKinds.run(
        client.server(url), client.model, kinds.plan(false), System.err::println);
  }
}
