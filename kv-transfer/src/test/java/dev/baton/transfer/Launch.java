package dev.baton.transfer;

import dev.baton.device.DeviceKind;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** How a {@link Peer} is started. */
final class Launch {
  private final ProcessBuilder builder = new ProcessBuilder().redirectErrorStream(true);
  private final List<String> wrapper = new ArrayList<>();
  private final List<String> options =
      new ArrayList<>(List.of("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData"));

  Launch(Provider provider) {
    builder.environment().keySet().removeIf(name -> name.startsWith("UCX_"));
    options("-Dprovider=" + provider.name());
  }

  Launch on(DeviceKind kind) {
    return options("-Ddevice=" + kind.name());
  }

  Launch forcing(TransferPath path) {
    return options("-Dpath=" + path.name());
  }

  Launch environment(Map<String, String> variables) {
    builder.environment().putAll(variables);
    return this;
  }

  Launch options(String... javaOptions) {
    options.addAll(List.of(javaOptions));
    return this;
  }

  /** A command that ends by running its arguments. */
  Launch under(String... command) {
    wrapper.addAll(List.of(command));
    return this;
  }

  /** Runs a shell command first, in the same process. */
  Launch after(String script) {
    return under("sh", "-ec", script + "; exec \"$@\"", "sh");
  }

  Peer start() throws IOException {
    List<String> command = new ArrayList<>(wrapper);
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(options);
    command.addAll(List.of("--enable-native-access=ALL-UNNAMED", "-cp"));
    command.addAll(List.of(System.getProperty("java.class.path"), PeerMain.class.getName()));
    return new Peer(builder.command(command).start());
  }
}
