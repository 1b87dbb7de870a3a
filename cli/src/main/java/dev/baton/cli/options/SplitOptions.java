package dev.baton.cli.options;

import dev.baton.engine.stage.Numbers;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Pipeline stages. */
public final class SplitOptions {
  @Option(
      names = "--devices",
      paramLabel = "I,J",
      description =
          "Splits the layers over these GPUs, one stage each. On a CPU all are the host. Default: one device.")
  @Nullable String devices;

  @Option(
      names = "--split",
      paramLabel = "N,M",
      description = "How many layers each stage has. Default: an even split.")
  @Nullable String split;

  public Numbers devices() {
    return Numbers.parse("--devices", Objects.requireNonNullElse(devices, ""));
  }

  public Numbers layers() {
    return Numbers.parse("--split", Objects.requireNonNullElse(split, ""));
  }
}
