package dev.baton.cli.up;

import dev.baton.cli.options.SplitOptions;
import dev.baton.engine.stage.Numbers;
import dev.baton.engine.stage.Split;
import dev.baton.protocol.Role;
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

  Split of(Role role, SplitOptions both) {
    boolean prefill = role == Role.PREFILL;
    String flag = prefill ? "--prefill-" : "--decode-";
    return new Split(
        Numbers.parse(flag + "devices", prefill ? prefillDevices : decodeDevices)
            .orElse(both.devices()),
        Numbers.parse(flag + "split", prefill ? prefillSplit : decodeSplit).orElse(both.layers()));
  }
}
