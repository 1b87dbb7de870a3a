package dev.baton.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

/** Holds the chart's list of flags to the commands that its Pods run. */
class ChartFlagsTest {
  private static final Path ROOT = Path.of(System.getProperty("baton.root"));
  private static final Path LIST = ROOT.resolve("helm/baton/files/flags.yaml");
  private static final List<String> COMMANDS =
      List.of("router", "node", "prefill", "decode", "pair", "group");

  @Test
  void theChartKnowsEachFlagAndNoOther() throws IOException {
    Path fresh = Files.writeString(ROOT.resolve("cli/target/flags.yaml"), list());

    assertThat(LIST)
        .as("to bring it in step: cp %s %s", fresh, LIST)
        .hasSameTextualContentAs(fresh);
  }

  private static String list() {
    Map<String, CommandLine> commands = Baton.commandLine(Map.of()).getSubcommands();
    Map<String, List<String>> takers = new TreeMap<>();
    for (String command : COMMANDS) {
      commands.get(command).getCommandSpec().options().stream()
          .filter(option -> !option.usageHelp() && !option.versionHelp())
          .flatMap(option -> Stream.of(option.names()))
          .filter(name -> name.startsWith("--"))
          .forEach(name -> takers.computeIfAbsent(name, _ -> new ArrayList<>()).add(command));
    }
    return takers.entrySet().stream()
        .map(flag -> flag.getKey().substring(2) + ": " + flag.getValue() + "\n")
        .collect(
            Collectors.joining(
                "", "# The commands that take each flag. ChartFlagsTest writes this list.\n", ""));
  }
}
