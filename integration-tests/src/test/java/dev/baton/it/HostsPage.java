package dev.baton.it;

import static java.util.stream.Collectors.joining;

import dev.baton.protocol.ClusterToken;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Runs the commands of docs/hosts.md where it says to, with the tiny model for the page's own. */
final class HostsPage {
  /** A row of its table of ports. */
  record Port(int number, String on, List<String> callers) {}

  private final List<String> lines = Files.readAllLines(Installation.ROOT.resolve("docs/hosts.md"));
  private final Hosts hosts;
  private final Path home;

  /** All hosts share {@code home}, which stands for copying a file to each. */
  HostsPage(Hosts hosts, Path home) throws IOException {
    this.hosts = hosts;
    this.home = home;
  }

  List<Port> ports() {
    return section("Ports")
        .filter(line -> line.matches("\\| \\d+ .*"))
        .map(line -> line.split(" ?\\| ?", -1))
        .map(cells -> new Port(Integer.parseInt(cells[1]), cells[3], List.of(cells[4].split(", "))))
        .toList();
  }

  /** The log line that a section quotes. */
  String quote(String heading) {
    return section(heading)
        .filter(line -> line.startsWith("> "))
        .findAny()
        .orElseThrow()
        .substring(2);
  }

  /** The process is that of the section's {@code baton}, so it gets the signals. */
  Process start(String heading, Path log) throws IOException {
    ProcessBuilder shell = Installation.baton();
    Map<String, String> variables = shell.environment();
    variables.remove(ClusterToken.VARIABLE);
    variables.put(
        "PATH", Path.of(shell.command().getFirst()).getParent() + ":" + variables.get("PATH"));
    variables.putAll(Map.of("BATON_DEVICE", "cpu", "BATON_THREADS", "1", "BATON_KV_BLOCKS", "128"));
    String script = script(heading);
    return hostOf(script)
        .start(
            shell.command(inHome(script)).redirectErrorStream(true).redirectOutput(log.toFile()));
  }

  /** What the section's commands print. They must succeed. */
  String run(String heading) throws IOException, InterruptedException {
    String script = script(heading);
    return hostOf(script).run(inHome(script));
  }

  String[] inHome(String script) {
    return new String[] {"bash", "-ec", "cd \"$0\"\n" + script, home.toString()};
  }

  private Hosts.Host hostOf(String script) {
    return hosts.at(script.lines().findFirst().orElseThrow().substring("# on ".length()));
  }

  private String script(String heading) {
    return section(heading)
        .filter(line -> line.startsWith("    "))
        .map(line -> line.strip().replaceFirst("^baton ", "exec baton "))
        .collect(joining("\n"))
        .replace("Qwen/Qwen3-0.6B", Installation.TINY_MODEL);
  }

  private Stream<String> section(String heading) {
    return lines.stream()
        .dropWhile(line -> !line.equals("## " + heading))
        .skip(1)
        .takeWhile(line -> !line.startsWith("## "));
  }
}
