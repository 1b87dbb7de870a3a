package dev.baton.cli.plan;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What the commands that simulate layouts have in common. */
final class SimulationOptions {
  @Option(
      names = "--link-gb-per-second",
      paramLabel = "F",
      description =
          "Gigabytes of KV a second between two nodes, as 'baton doctor' shows. Default: 10.")
  double linkGbPerSecond = 10;

  @Option(
      names = "--result-dir",
      paramLabel = "DIR",
      description = "Writes the results there, as JSON and as a plot.")
  @Nullable Path resultDir;

  @Option(names = "--json", description = "Prints JSON in place of a table.")
  boolean json;

  /** Before the work, so that none is lost to a folder that cannot be written. */
  @Nullable Path createResultDir() throws IOException {
    if (resultDir != null) {
      var _ = resultDir.toFile().mkdirs();
      if (!Files.isDirectory(resultDir) || !Files.isWritable(resultDir)) {
        throw new IOException("cannot write into the folder " + resultDir);
      }
    }
    return resultDir;
  }
}
