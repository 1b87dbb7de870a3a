package dev.baton.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;

/** Holds docs/load.md and docs/plan.md to their commands. */
class LoadPagesTest {
  private static final Path DOCS = Path.of(System.getProperty("baton.root"), "docs");
  private static final Pattern FLAG = Pattern.compile("`(--[a-z-]+)");

  @Test
  void thePagesListEveryFlagAndNoOther() throws IOException {
    CommandLine baton = Baton.commandLine(Map.of());
    Map<String, CommandLine> benchmarks = baton.getSubcommands().get("bench").getSubcommands();
    List<String> flags =
        Stream.of(
                benchmarks.get("serve"), benchmarks.get("plot"), baton.getSubcommands().get("plan"))
            .flatMap(command -> command.getCommandSpec().options().stream())
            .filter(option -> !option.usageHelp() && !option.versionHelp())
            .map(OptionSpec::longestName)
            .toList();

    assertThat(Stream.concat(listed("load.md"), listed("plan.md"))).hasSameElementsAs(flags);
  }

  private static Stream<String> listed(String page) throws IOException {
    return Files.readAllLines(DOCS.resolve(page)).stream()
        .filter(line -> line.startsWith("| `--"))
        .flatMap(row -> FLAG.matcher(row.split(" \\| ", -1)[0]).results())
        .map(flag -> flag.group(1));
  }
}
