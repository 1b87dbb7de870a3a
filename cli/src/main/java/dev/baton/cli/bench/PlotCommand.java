package dev.baton.cli.bench;

import dev.baton.bench.serve.Comparison;
import dev.baton.bench.serve.Measurement;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Compares saved results of {@link ServeCommand}. */
@Command(
    name = "plot",
    description = "Puts results of 'baton bench serve' on one plot or page.",
    footer = {"%nExample:", "  baton bench plot baton.json replicas.json --output goodput.svg"})
final class PlotCommand implements Callable<Integer> {
  @Parameters(
      arity = "1..*",
      paramLabel = "RESULT",
      description = "JSON files with equal limits. Those of one label make one line.")
  List<Path> results = List.of();

  @Option(
      names = "--output",
      required = true,
      paramLabel = "FILE",
      description = "An .svg or an .html file. Required.")
  Path output = Path.of("");

  @Override
  public Integer call() throws IOException {
    boolean svg = output.toString().endsWith(".svg");
    if (!svg && !output.toString().endsWith(".html")) {
      throw new IllegalArgumentException("--output must end in .svg or .html");
    }
    List<Measurement> measurements = new ArrayList<>();
    for (Path result : results) {
      measurements.add(Measurement.read(result));
    }
    Comparison comparison = new Comparison(measurements);
    ResultFiles.write(output, svg ? comparison.svg() : comparison.html());
    return 0;
  }
}
