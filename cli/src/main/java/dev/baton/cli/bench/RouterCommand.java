package dev.baton.cli.bench;

import dev.baton.bench.Report;
import dev.baton.bench.relay.Entrant;
import dev.baton.bench.relay.RelayBench;
import dev.baton.bench.router.PlacementBench;
import dev.baton.bench.streams.ApisBench;
import dev.baton.bench.streams.CrowdBench;
import dev.baton.bench.streams.StreamsBench;
import dev.baton.cli.options.ModelOptions;
import dev.baton.cli.options.Properties;
import dev.baton.cli.process.GarbageCollector;
import dev.baton.cli.process.Program;
import dev.baton.cli.process.Supervisor;
import dev.baton.model.ModelFolder;
import dev.baton.model.hub.Hub;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The router's five benchmarks, in one report. */
@Command(
    name = "router",
    description = "Measures a router, with no weights and no real nodes.",
    footer = {"%nExample:", "  baton bench router --only placement"})
final class RouterCommand extends BenchCommand.Benchmark {
  enum Part {
    PLACEMENT,
    STREAMS,
    CROWD,
    APIS,
    RELAY
  }

  @Mixin ModelOptions model = new ModelOptions();

  @Option(
      names = "--streams",
      paramLabel = "N",
      description = "For streams: how many are open at once. Default: ${DEFAULT-VALUE}.")
  int streams = StreamsBench.STREAMS;

  @Option(
      names = "--only",
      paramLabel = "placement|streams|crowd|apis|relay",
      description = {
        "placement (the time to pick nodes), streams (memory), crowd (short chats beside costly requests, and long prompts), apis (the cost of an event and of a turn in each API) or relay (the cost in front of vLLM or SGLang). Default: all five.",
        "relay needs Linux, takes minutes, and measures vllm-router and sglang-router too if they are on the PATH."
      })
  @Nullable Part only;

  @Option(
      names = "--rounds",
      paramLabel = "N",
      description = "For relay: how many rounds to measure. Default: ${DEFAULT-VALUE}.")
  int rounds = RelayBench.ROUNDS;

  @Override
  Report measure() throws Exception {
    if (streams < 1 || rounds < 1) {
      throw new IllegalArgumentException(
          (streams < 1 ? "--streams" : "--rounds") + " must be at least 1");
    }
    List<Report> reports = new ArrayList<>();
    for (Part part : parts()) {
      BenchCommand.announce(part.name().toLowerCase(Locale.ROOT));
      reports.add(
          switch (part) {
            case PLACEMENT -> PlacementBench.run(PlacementBench.NODES, PlacementBench.PLACEMENTS);
            case STREAMS -> {
              ModelFolder folder = model.fetch(Hub.Files.WITHOUT_WEIGHTS);
              yield StreamsBench.run(folder, streams, routerFor(folder));
            }
            case CROWD -> {
              ModelFolder folder = model.fetch(Hub.Files.WITHOUT_WEIGHTS);
              yield CrowdBench.run(folder, routerFor(folder));
            }
            case APIS -> {
              ModelFolder folder = model.fetch(Hub.Files.WITHOUT_WEIGHTS);
              yield ApisBench.run(folder, routerFor(folder));
            }
            case RELAY ->
                RelayBench.run(
                    List.of(baton("vllm"), baton("sglang")),
                    RouterCommand::launch,
                    rounds,
                    BenchCommand::announce);
          });
    }
    return Report.join(reports);
  }

  private List<Part> parts() {
    if (System.getProperty("os.name").equals("Linux")) {
      return only == null ? List.of(Part.values()) : List.of(only);
    }
    if (only == Part.RELAY) {
      throw new IllegalArgumentException("--only relay needs Linux, to keep routers on one core");
    }
    return only == null
        ? List.of(Part.PLACEMENT, Part.STREAMS, Part.CROWD, Part.APIS)
        : List.of(only);
  }

  /** Launches a router with default settings in front of some decode nodes. */
  private Function<List<URI>, ProcessBuilder> routerFor(ModelFolder folder) {
    Properties properties =
        Properties.of(model)
            .with("model", folder.path().toAbsolutePath())
            .with("host", "127.0.0.1")
            .with("encryption", "off") // the test nodes prove no token
            .with("port", 0);
    return nodes ->
        launch(
            Program.ROUTER.command(
                List.of(GarbageCollector.SERIAL),
                properties.with("decode-url", nodes).arguments()));
  }

  private static Entrant baton(String pool) {
    return new Entrant(
        "Baton, " + pool + " pool",
        (port, workers) ->
            Program.ROUTER.command(
                List.of("-Xmx256m"),
                Properties.none()
                    .with("pool", pool)
                    .with("host", "127.0.0.1")
                    .with("port", port)
                    .with("prefill-url", workers.prefillUrls())
                    .with("decode-url", workers.decodeUrls())
                    .arguments()));
  }

  private static ProcessBuilder launch(List<String> command) {
    return Supervisor.launch(command, Map.of());
  }
}
