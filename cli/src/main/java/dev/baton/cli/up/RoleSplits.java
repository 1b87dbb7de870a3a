package dev.baton.cli.up;

import dev.baton.cli.options.SplitOptions;
import dev.baton.cli.process.Program;
import dev.baton.engine.stage.Numbers;
import dev.baton.engine.stage.Split;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;

/** Flags that give one role's nodes other stages than {@code --devices} and {@code --split}. */
final class RoleSplits {
  @Option(
      names = "--prefill-devices",
      paramLabel = "I,J",
      description = "--devices for prefill nodes.")
  String prefillDevices = "";

  @Option(names = "--prefill-split", paramLabel = "N,M", description = "--split for prefill nodes.")
  String prefillSplit = "";

  @Option(
      names = "--decode-devices",
      paramLabel = "I,J",
      description = "--devices for decode nodes.")
  String decodeDevices = "";

  @Option(names = "--decode-split", paramLabel = "N,M", description = "--split for decode nodes.")
  String decodeSplit = "";

  /** Null if none of these flags is given. */
  @Nullable String firstGiven() {
    return CommandSpec.forAnnotatedObject(this).options().stream()
        .filter(option -> !option.<String>getValue().isBlank())
        .map(OptionSpec::longestName)
        .findFirst()
        .orElse(null);
  }

  Split of(Program node, SplitOptions all) {
    return switch (node) {
      case PREFILL -> of("--prefill-", prefillDevices, prefillSplit, all);
      case DECODE -> of("--decode-", decodeDevices, decodeSplit, all);
      default -> new Split(all.devices(), all.layers());
    };
  }

  private static Split of(String flag, String devices, String split, SplitOptions all) {
    return new Split(
        Numbers.parse(flag + "devices", devices).orElse(all.devices()),
        Numbers.parse(flag + "split", split).orElse(all.layers()));
  }
}
