package dev.baton.cli.serve;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.cli.serve.FlagTable.Rule;
import dev.baton.cli.serve.FlagTable.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Holds docs/vllm.md to the table of flags, and the table to the command. */
class VllmPageTest {
  private static final Path PAGE = Path.of(System.getProperty("baton.root"), "docs/vllm.md");
  private static final FlagTable TABLE = FlagTable.load();

  @ParameterizedTest
  @EnumSource
  void thePageHasEachRuleAndNoOther(Verdict verdict) throws IOException {
    String section =
        Files.readString(PAGE).split("(?i)\n### " + verdict + "\n", 2)[1].split("\n#", 2)[0];

    assertThat(section.lines().filter(line -> line.startsWith("| `")).collect(joining("\n")))
        .isEqualTo(rules(verdict).map(VllmPageTest::row).collect(joining("\n")));
  }

  @Test
  void whatIsHonouredBecomesAFlagOfBatons() {
    assertThat(
            rules(Verdict.HONOURED)
                .flatMap(
                    rule -> rule.becomes().isEmpty() ? rule.names() : Stream.of(rule.becomes()))
                .filter(flag -> !flag.equals("--config")))
        .isSubsetOf(new BatonFlags().names());
  }

  @Test
  void noFlagOfBatonsIsLostToARuleOfVllms() {
    for (String flag : new BatonFlags().names()) {
      TABLE
          .find(new Setting(flag, flag, List.of(flag.equals("--block-size") ? "64" : "auto")))
          .ifPresent(rule -> assertThat(rule.verdict()).as(flag).isEqualTo(Verdict.HONOURED));
    }
  }

  @Test
  void everyAliasAndEveryValueThatARuleLeavesHasARule() {
    Stream<String> names = TABLE.rules().stream().flatMap(Rule::names);

    assertThat(Stream.concat(names, TABLE.aliases().values().stream()))
        .allMatch(name -> TABLE.find(new Setting(name, name, List.of("other"))).isPresent());
  }

  private static Stream<Rule> rules(Verdict verdict) {
    return TABLE.rules().stream().filter(rule -> rule.verdict() == verdict);
  }

  private static String row(Rule rule) {
    return "| %s%s | %s%s |"
        .formatted(
            rule.names().map(VllmPageTest::withAliases).collect(joining(", ")),
            rule.values().isEmpty() ? "" : ", as " + code(rule.values().stream(), " or "),
            rule.becomes().isEmpty() ? "" : "`" + rule.becomes() + "`: ",
            rule.says());
  }

  private static String withAliases(String name) {
    Stream<String> aliases =
        TABLE.aliases().entrySet().stream()
            .filter(alias -> alias.getValue().split("\\.", 2)[0].equals(name))
            .map(Map.Entry::getKey);
    String others = code(aliases, ", ");
    return "`" + name + "`" + (others.isEmpty() ? "" : " (" + others + ")");
  }

  private static String code(Stream<String> words, String between) {
    return words.map(word -> "`" + word + "`").collect(joining(between));
  }
}
