package dev.baton.transfer.nixl;

import java.io.BufferedReader;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A running {@link NixlMain}. NIXL cannot share the tests' own JVM with JUCX. */
final class NixlProcess implements AutoCloseable {
  private final Process process;
  private final BufferedReader output;
  private final String card;

  NixlProcess(Map<String, String> environment, String... providers) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("--enable-native-access=ALL-UNNAMED", "-XX:TieredStopAtLevel=1"));
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), NixlMain.class.getName()));
    command.addAll(List.of(providers));
    ProcessBuilder builder = new ProcessBuilder(command).redirectError(Redirect.INHERIT);
    builder.environment().putAll(environment);
    process = builder.start();
    output = process.inputReader();
    card = answer();
  }

  String read(NixlProcess owner) throws IOException {
    process.outputWriter().append(owner.card).append('\n').flush();
    return answer();
  }

  long openFiles() throws IOException {
    try (Stream<Path> files = Files.list(Path.of("/proc/" + process.pid() + "/fd"))) {
      return files.count();
    }
  }

  /** Lets it close its transfer, and returns its exit status. */
  int finish() throws IOException, InterruptedException {
    process.outputWriter().close();
    return process.waitFor();
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }

  private String answer() {
    return output
        .lines()
        .filter(line -> line.startsWith(NixlMain.ANSWER))
        .findFirst()
        .orElseThrow()
        .substring(NixlMain.ANSWER.length());
  }
}
