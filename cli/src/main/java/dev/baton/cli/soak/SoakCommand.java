package dev.baton.cli.soak;

import dev.baton.bench.soak.Child;
import dev.baton.bench.soak.Fleet;
import dev.baton.bench.soak.Soak;
import dev.baton.cli.options.DrafterOptions;
import dev.baton.cli.options.ModelOptions;
import dev.baton.cli.options.Properties;
import dev.baton.cli.options.Secret;
import dev.baton.cli.process.GarbageCollector;
import dev.baton.cli.process.Program;
import dev.baton.cli.process.Supervisor;
import dev.baton.cli.up.Ports;
import dev.baton.device.DeviceKind;
import dev.baton.engine.DrafterChoice;
import dev.baton.model.ModelFolder;
import dev.baton.protocol.Wire;
import dev.baton.transfer.TransferPath;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** Runs a {@link Soak} on the CPU, whose answers can be compared bit for bit. */
@Command(
    name = "soak",
    description = {
      "Streams from a cluster of its own while it kills, freezes and drains nodes and changes roles.",
      "It needs Linux, uses the CPU, and exits with 1 if an answer differs or anything leaks."
    },
    footer = {"%nExample:", "  baton soak --duration 2m --seed 1"})
public final class SoakCommand implements Callable<Integer> {
  /** Too few for all clients at once, so that one decode node alone must queue and preempt. */
  private static final int KV_BLOCKS = 64;

  @Mixin ModelOptions model = new ModelOptions();
  @Mixin DrafterOptions drafter = new DrafterOptions();

  @Option(
      names = "--duration",
      paramLabel = "TIME",
      converter = Time.class,
      description = "How long load and faults last, such as 40s or 1h30m. Default: 10m.")
  Duration duration = Duration.ofMinutes(10);

  @Option(
      names = "--seed",
      paramLabel = "N",
      description = "Fixes the requests and the order of faults. Default: a new one.")
  long seed = ThreadLocalRandom.current().nextInt(1_000_000);

  @Option(
      names = "--path",
      paramLabel = "mapped|direct|staged",
      description = "Forces a transfer path. Default: the fastest that works.")
  @Nullable TransferPath path;

  @Option(names = "--json", description = "Prints JSON in place of a table.")
  boolean json;

  private final Ports ports = new Ports();
  private final Map<String, String> token = Secret.CLUSTER_TOKEN.with(UUID.randomUUID().toString());

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (!System.getProperty("os.name").equals("Linux")) {
      throw new IllegalStateException("a soak needs Linux, for /proc");
    }
    ModelFolder folder = model.fetch();
    String speculate = drafter.fetch(folder).map(DrafterChoice::argument).orElse("");
    Path logs = Files.createTempDirectory("baton-soak-");
    log("Starting with seed %d; the processes log to %s".formatted(seed, logs));
    Soak.Outcome outcome;
    try (Fleet fleet = start(folder.path().toAbsolutePath(), speculate, logs)) {
      outcome = new Soak(fleet, seed, SoakCommand::log).run(duration);
    }
    System.out.println(json ? Wire.JSON.writeValueAsString(outcome) : outcome.report().table());
    outcome.problems().forEach(problem -> System.err.println("baton: " + problem));
    System.err.println(
        outcome.problems().isEmpty() ? "The soak has passed." : "The soak has failed; see " + logs);
    return outcome.problems().isEmpty() ? 0 : 1;
  }

  private Fleet start(Path folder, String speculate, Path logs) {
    Properties node =
        Properties.none()
            .with("model", folder)
            .with("load-format", model.loadFormat)
            .with("speculate", speculate)
            .with("device", DeviceKind.CPU)
            .with("kv-blocks", KV_BLOCKS)
            .with("threads", Math.max(1, Runtime.getRuntime().availableProcessors() / 4));
    if (path != null) {
      node.with("path", path);
    }

    Child prefill = start("prefill", Program.PREFILL, node, logs);
    Child decode = startReference(node, speculate, logs);
    List<Child> flexible =
        Stream.of("node-1", "node-2").map(name -> start(name, Program.NODE, node, logs)).toList();
    Properties router =
        Properties.none()
            .with("model", folder)
            .with("load-format", model.loadFormat)
            .with("generation-config", "vllm")
            .with("queue-timeout", "10m") // a 429 from a slow host would be no fault
            .with("prefill-url", prefill.url())
            .with("decode-url", decode.url())
            .with("node-url", flexible.stream().map(Child::url).toList());
    Child first = start("router", Program.ROUTER, router.with("disaggregate", "auto"), logs);
    Child second = start("router-2", Program.ROUTER, router.with("disaggregate", "always"), logs);
    return new Fleet(first, second, prefill, decode, flexible);
  }

  private Child start(String name, Program program, Properties properties, Path logs) {
    URI url = place(properties);
    return new Child(name, url, launch(name, program, properties, logs));
  }

  /** The node that gives the reference answers does so without a drafter. */
  private Child startReference(Properties node, String speculate, Path logs) {
    String name = "decode";
    URI url = place(node);
    ProcessBuilder plain = launch(name, Program.DECODE, node.with("speculate", ""), logs);
    return new Child(
        name, url, plain, launch(name, Program.DECODE, node.with("speculate", speculate), logs));
  }

  private URI place(Properties properties) {
    URI url = URI.create("http://127.0.0.1:" + ports.any());
    properties.with("host", url.getHost()).with("port", url.getPort());
    return url;
  }

  private ProcessBuilder launch(String name, Program program, Properties properties, Path logs) {
    // A concurrent collector fills its whole heap first, which would read as a leak.
    List<String> command =
        program.command(List.of(GarbageCollector.SERIAL), properties.arguments());
    return Supervisor.launch(command, token)
        .redirectOutput(ProcessBuilder.Redirect.appendTo(logs.resolve(name + ".log").toFile()));
  }

  private static void log(String line) {
    System.err.printf("%tT %s%n", System.currentTimeMillis(), line);
  }

  static final class Time implements ITypeConverter<Duration> {
    @Override
    public Duration convert(String text) {
      if (!text.matches("(?=.)(\\d{1,6}h)?(\\d{1,6}m)?(\\d{1,6}s)?")) {
        throw new TypeConversionException(
            "'%s' is not a time such as 40s, 10m or 1h30m".formatted(text));
      }
      return Duration.parse("PT" + text);
    }
  }
}
