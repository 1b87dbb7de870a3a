package dev.baton.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** New user, mount and network namespaces, in which a test is root. They end with the test. */
final class Sandbox implements AutoCloseable {
  private final Process holder;

  Sandbox() throws IOException, InterruptedException {
    Needs.namespaces();
    holder =
        new ProcessBuilder("unshare", "-Urmn", "sh", "-ec", "ip link set lo up; echo in; exec cat")
            .redirectErrorStream(true)
            .start();
    assertThat(holder.inputReader(UTF_8).readLine()).isEqualTo("in");
  }

  long pid() {
    return holder.pid();
  }

  /** A command that runs its arguments inside. */
  String[] entrance() {
    return new String[] {"nsenter", "-t", "" + pid(), "-U", "-m", "-n", "--preserve-credentials"};
  }

  String run(String script) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(List.of(entrance()));
    command.addAll(List.of("sh", "-ec", script));
    Process shell = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(shell.getInputStream().readAllBytes(), UTF_8);
    assertThat(shell.waitFor()).as(output).isZero();
    return output;
  }

  @Override
  public void close() {
    holder.destroyForcibly().onExit().join();
  }
}
