package dev.baton.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

/** The manual, as someone reads it who has the release archive and no checkout. */
class ArchiveManualTest {
  private static final Path ROOT = Path.of(System.getProperty("baton.root"));
  private static final CommandLine BATON = Baton.commandLine(Map.of());
  private static final Pattern LINK = Pattern.compile("]\\((?!\\w+:)([^)# ]*)#?([^) ]*)\\)");
  private static final Pattern COMMAND = Pattern.compile("(?:^ {4}|\\./|-- )baton ([a-z][^#|&;]*)");
  private static final Pattern PATH = Pattern.compile("(?<=[ =])([a-z-]+)/[\\w./-]+");

  @TempDir private static Path archive;

  @BeforeAll
  static void pack() throws Exception {
    run(
        new ProcessBuilder(ROOT.resolve("scripts/archive-files.sh").toString(), archive.toString()),
        0);
  }

  @Test
  void everyLinkLeadsToAFileAndAHeadingThere() throws IOException {
    List<String> broken = new ArrayList<>();
    for (Path page : pages(archive)) {
      String prose = Files.readString(page).replaceAll("(?m)^ {4}.*|`[^`\n]*`", "");
      for (MatchResult link : LINK.matcher(prose).results().toList()) {
        Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
        if (!Files.exists(target)
            || !(link.group(2).isEmpty() || hasHeading(target, link.group(2)))) {
          broken.add(archive.relativize(page) + link.group());
        }
      }
    }

    assertThat(broken).isEmpty();
  }

  @Test
  void everyCommandHasItsFlagsAndFilesUnlessItsSectionAsksForACheckout() throws IOException {
    List<String> broken = new ArrayList<>();
    List<Path> manual = new ArrayList<>(pages(archive.resolve("docs")));
    manual.add(archive.resolve("README.md"));
    for (Path page : manual) {
      for (String section : Files.readString(page).replace("\\\n", "").split("\n#+ ", -1)) {
        boolean needsSources = section.contains("checkout");
        section
            .lines()
            .filter(line -> line.startsWith("    "))
            .filter(
                line -> !hasItsFlags(line, needsSources) || !(needsSources || hasItsFiles(line)))
            .forEach(line -> broken.add(page.getFileName() + ":" + line));
      }
    }

    assertThat(broken).isEmpty();
  }

  @Test
  @EnabledOnOs(value = OS.LINUX, architectures = "amd64")
  void theLauncherBuildsAnImageOfTheProgramAloneAndSaysWhatNeedsSources(@TempDir Path scratch)
      throws Exception {
    Files.createDirectories(archive.resolve("lib"));
    Files.createDirectories(archive.resolve("runtime"));
    Files.writeString(archive.resolve("docker/.env"), "BATON_API_KEY=hush");
    Path builder = scratch.resolve("builder");
    Files.writeString(
        builder,
        "#!/bin/sh\necho \"$@\"; for c; do :; done; ls -A $c/docker; tar -tzf $c/target/*");
    assertThat(builder.toFile().setExecutable(true)).isTrue();
    ProcessBuilder image = new ProcessBuilder(archive.resolve("baton").toString(), "image", "cuda");
    image.environment().put("BATON_BUILDER", builder.toString());

    assertThat(run(image, 0))
        .containsPattern("--target cuda --tag baton:(\\S+)-cuda(?s).*\nbaton-\\1/bin/baton\n")
        .contains("cuda-libraries.sh")
        .doesNotContain(".env");
    assertThat(run(new ProcessBuilder(archive.resolve("baton").toString(), "test"), 1))
        .contains("checkout");
  }

  private static boolean hasItsFlags(String line, boolean needsSources) {
    for (MatchResult call : COMMAND.matcher(line).results().toList()) {
      List<String> words = List.of(call.group(1).strip().split("[ =]+"));
      CommandLine command = BATON;
      for (String word : words) {
        command = command.getSubcommands().getOrDefault(word, command);
      }
      Map<String, ?> flags = command.getCommandSpec().optionsMap();
      boolean works =
          switch (words.getFirst()) {
            case "test", "archive" -> needsSources;
            case "image", "serve" -> true; // whose flags are the builder's and vLLM's
            default ->
                command.getParent() != null
                    && words.stream()
                        .filter(word -> word.startsWith("--"))
                        .allMatch(flags::containsKey);
          };
      if (!works) {
        return false;
      }
    }
    return true;
  }

  /** Those that a checkout has, since the others are the reader's own. */
  private static boolean hasItsFiles(String line) {
    return PATH.matcher(line)
        .results()
        .filter(path -> !path.group(1).equals("target") && !path.group().endsWith("/.env"))
        .map(MatchResult::group)
        .allMatch(path -> !Files.exists(ROOT.resolve(path)) || Files.exists(archive.resolve(path)));
  }

  private static boolean hasHeading(Path page, String anchor) throws IOException {
    return Files.readAllLines(page).stream()
        .filter(line -> line.startsWith("#"))
        .map(
            line -> line.toLowerCase(Locale.ROOT).replaceAll("^#+ |[^\\w -]", "").replace(' ', '-'))
        .anyMatch(anchor::equals);
  }

  private static List<Path> pages(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      List<Path> pages = files.filter(file -> file.toString().endsWith(".md")).toList();
      assertThat(pages).contains(archive.resolve("docs/vllm.md"));
      return pages;
    }
  }

  private static String run(ProcessBuilder command, int status) throws Exception {
    Process process = command.redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isEqualTo(status);
    return output;
  }
}
