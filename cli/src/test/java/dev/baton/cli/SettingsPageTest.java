package dev.baton.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Holds docs/settings.md to the commands. A section there opens with "For" and its commands. */
@ParameterizedClass
@MethodSource("commands")
class SettingsPageTest {
  private static final Path PAGE = Path.of(System.getProperty("baton.root"), "docs/settings.md");
  private static final Pattern FLAG = Pattern.compile("`(--[a-z-]+)");
  private static final Pattern NUMERIC_DEFAULT = Pattern.compile("Default: (\\d[\\w.]*)\\.( |$)");

  private record Row(String flag, String defaultValue) {}

  private final String name;
  private final CommandSpec command;

  SettingsPageTest(String name, CommandSpec command) {
    this.name = name.equals("serve") ? "up" : name; // whose flags it has
    this.command = command;
  }

  static Stream<Arguments> commands() {
    return leaves(Baton.commandLine(Map.of()))
        .map(CommandLine::getCommandSpec)
        .map(command ->
            Arguments.of(
                command.qualifiedName().substring("baton ".length()),
                Named.of("its flags", command)));
  }

  private static Stream<CommandLine> leaves(CommandLine command) {
    return command.getSubcommands().isEmpty()
        ? Stream.of(command)
        : command.getSubcommands().values().stream().flatMap(SettingsPageTest::leaves);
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
        .map(line ->
            Baton.commandLine(Map.of())
                .parseArgs(line.substring("  baton ".length()).split(" ", -1)))
        .map(parsed -> parsed.asCommandLineList().getLast().getCommandSpec().qualifiedName())
        .containsOnly(command.qualifiedName());
  }

  private List<Row> rows() throws IOException {
    List<Row> rows = new ArrayList<>();
    boolean applies = false;
    for (String line : Files.readAllLines(PAGE)) {
      if (line.startsWith("For ")) {
        applies = line.split("\\. ", 2)[0].contains("`" + name + "`");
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
