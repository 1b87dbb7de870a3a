package dev.baton.cli.bench;

import dev.baton.bench.load.Load;
import dev.baton.bench.serve.Findings;
import dev.baton.bench.serve.Measurement;
import dev.baton.bench.serve.ServeBench;
import dev.baton.bench.serve.Target;
import dev.baton.cli.options.LimitOptions;
import dev.baton.cli.options.LoadOptions;
import dev.baton.cli.process.Program;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Puts a load on a running server. */
@Command(
    name = "serve",
    description = {
      "Measures the latency and goodput of any OpenAI-compatible server under a load.",
      "Goodput is the highest rate at which 90%% of requests meet both limits."
    },
    footer = {
      "%nExamples:",
      "  baton bench serve --random-input-len 32,512 --random-output-len 64,8 --mix 4,1 --num-prompts 50",
      "  baton bench serve --dataset-path trace.csv --input-scale 0.1 --request-rate 0.5,1,2"
    })
final class ServeCommand implements Callable<Integer> {
  @Spec CommandSpec spec = CommandSpec.create();

  @Option(
      names = "--base-url",
      paramLabel = "URL",
      split = ",",
      description = "The server; several take requests in turn. Default: http://127.0.0.1:8000.")
  List<String> urls = List.of(ClientOptions.USUAL_URL);

  @Mixin ClientOptions client = new ClientOptions();
  @Mixin LoadOptions loadOptions = new LoadOptions();
  @Mixin LimitOptions limitOptions = new LimitOptions();

  @Option(
      names = "--request-rate",
      paramLabel = "R",
      split = ",",
      description = "Requests a second; one run for each. Default: a search for the goodput.")
  List<Double> rates = List.of();

  @Option(
      names = "--speed",
      paramLabel = "F",
      split = ",",
      description = "The same for a trace, as multiples of its own rate.")
  List<Double> speeds = List.of();

  @Option(
      names = "--max-runs",
      paramLabel = "N",
      description = "Bounds the search; with 0 it only finds the limits. Default: 8.")
  int maxRuns = 8;

  @Option(
      names = "--stop-early",
      description = "Sends no more of a run once over 10%% of it has missed.")
  boolean stopEarly;

  @Option(
      names = "--timeout",
      paramLabel = "SECONDS",
      description = "For a whole answer. Default: 600.")
  int timeoutSeconds = 600;

  @Option(
      names = "--result-filename",
      paramLabel = "FILE.json",
      description =
          "Where the result goes, with its page FILE.html. Default: serve-DATE-TIME.json, or none with --json.")
  @Nullable Path resultFile;

  @Option(
      names = "--label",
      paramLabel = "NAME",
      description = "Names the system in plots. Default: FILE.")
  @Nullable String label;

  @Option(names = "--json", description = "Prints JSON in place of a table.")
  boolean json;

  @Override
  public Integer call() throws IOException {
    BenchCommand.moveToBenchJvm(spec, clientJvm());
    Load load = loadOptions.load();
    List<Double> chosen = chosenRates(load);
    Path file =
        resultFile != null
            ? resultFile
            : Path.of(
                "serve-%tY%<tm%<td-%<tH%<tM%<tS.json"
                    .formatted(LocalDateTime.now(ZoneId.systemDefault())));
    ResultFiles files =
        new ResultFiles(json && resultFile == null ? null : file, spec.commandLine().getErr());
    ServeBench bench =
        new ServeBench(
            label != null ? label : ResultFiles.stem(file),
            target(),
            load,
            unloaded -> limitOptions.orElse(() -> unloaded.get().limits()),
            stopEarly,
            files);
    if (chosen.isEmpty()) {
      bench.search(maxRuns);
    }
    chosen.forEach(bench::run);
    Measurement measurement = bench.measurement();
    spec.commandLine()
        .getOut()
        .println(json ? measurement.json() : new Findings(measurement).text());
    if (files.json() != null) {
      files.say("Wrote %s and %s".formatted(file, ResultFiles.pageBeside(file)));
    }
    return 0;
  }

  /** The quick compiler alone leaves the cores to the servers. */
  static List<String> clientJvm() {
    return Program.BENCH.withShortPauses(List.of("-XX:TieredStopAtLevel=1"));
  }

  /** Checked before anything is sent. With none, the rate is searched for. */
  private List<Double> chosenRates(Load load) {
    if (!speeds.isEmpty() && (!rates.isEmpty() || !loadOptions.isTrace())) {
      throw new IllegalArgumentException(
          "--speed needs --dataset-path, and takes no --request-rate");
    }
    double own = load.rate();
    List<Double> chosen =
        speeds.isEmpty() ? rates : speeds.stream().map(speed -> speed * own).toList();
    if (!chosen.stream().allMatch(rate -> rate > 0 && Double.isFinite(rate))) {
      throw new IllegalArgumentException("--request-rate and --speed take finite numbers above 0");
    }
    if (maxRuns < 0 || timeoutSeconds < 1) {
      throw new IllegalArgumentException("--max-runs must be 0 or more, and --timeout 1 or more");
    }
    return chosen;
  }

  private Target target() throws IOException {
    return new Target(
        urls.stream().map(client::server).toList(),
        client.model,
        Duration.ofSeconds(timeoutSeconds));
  }
}
