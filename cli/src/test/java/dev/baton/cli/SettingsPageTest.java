package dev.baton.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Holds docs/settings.md to the commands. A section there opens with "For" and its commands. */
@ParameterizedClass
@ValueSource(strings = {"up", "router", "prefill", "decode", "pair", "check", "doctor", "soak"})
class SettingsPageTest {
  private static final Path PAGE = Path.of(System.getProperty("baton.root"), "docs/settings.md");
  private static final Pattern FLAG = Pattern.compile("`(--[a-z-]+)");
  private static final Pattern NUMERIC_DEFAULT = Pattern.compile("Default: (\\d[\\w.]*)\\.( |$)");

  private record Row(String flag, String defaultValue) {}

  private final CommandLine baton = Baton.commandLine(Map.of());
  private final CommandSpec command;

  SettingsPageTest(String name) {
    command = baton.getCommandSpec().subcommands().get(name).getCommandSpec();
  }

  @Test
  void thePageListsEachFlagOnceAndNoOther() throws IOException {
    List<String> flags =
        command.options().stream()
            .filter(option -> !option.usageHelp() && !option.versionHelp())
            .map(OptionSpec::longestName)
            .toList();

    assertThat(rows()).extracting(Row::flag).containsExactlyInAnyOrderElementsOf(flags);
  }

  @Test
  void thePageAndTheHelpGiveTheSameNumbersAsDefaults() throws IOException {
    for (Row row : rows()) {
      String help = String.join(" ", command.findOption(row.flag()).description());
      NUMERIC_DEFAULT
          .matcher(help)
          .results()
          .forEach(stated ->
              assertThat(row.defaultValue().split("[ ,`]+"))
                  .as(row.flag())
                  .contains(stated.group(1)));
    }
  }

  @Test
  void theHelpHasExamplesThatParse() {
    assertThat(List.of(command.usageMessage().footer()))
        .filteredOn(line -> line.startsWith("  baton "))
        .map(line -> baton.parseArgs(line.substring("  baton ".length()).split(" ", -1)))
        .map(parsed -> parsed.subcommand().commandSpec().name())
        .containsOnly(command.name());
  }

  private List<Row> rows() throws IOException {
    List<Row> rows = new ArrayList<>();
    boolean applies = false;
    for (String line : Files.readAllLines(PAGE)) {
      if (line.startsWith("For ")) {
        applies = line.split("\\. ", 2)[0].contains("`" + command.name() + "`");
      } else if (applies && line.startsWith("| `--")) {
        String[] cells = line.split(" \\| ", -1);
        FLAG.matcher(cells[0])
            .results()
            .forEach(flag -> rows.add(new Row(flag.group(1), cells[1])));
      }
    }
    return rows;
  }
}
