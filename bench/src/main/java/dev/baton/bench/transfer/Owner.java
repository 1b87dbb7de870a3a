package dev.baton.bench.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.device.Buffer;
import dev.baton.device.Device;
import dev.baton.device.DeviceKind;
import dev.baton.device.Devices;
import dev.baton.transfer.Transfer;
import dev.baton.transfer.TransferSettings;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;

/** The second process. It offers patterned memory until its standard input ends. */
final class Owner implements AutoCloseable {
  private static final String CARD = "card ";

  private final Process process;
  private final String card;

  Owner(DeviceKind kind) throws IOException {
    process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--enable-native-access=ALL-UNNAMED",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                Owner.class.getName(),
                kind.name())
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    card =
        process
            .inputReader(UTF_8)
            .lines()
            .filter(line -> line.startsWith(CARD))
            .findFirst()
            .orElseThrow(() -> new IOException("the second process did not start"))
            .substring(CARD.length());
  }

  String card() {
    return card;
  }

  @Override
  public void close() throws IOException {
    process.getOutputStream().close();
    process.onExit().join();
  }

  public static void main(String[] args) {
    var settings = TransferSettings.on(InetAddress.getLoopbackAddress()).withPath(null);
    try (Device device = Devices.open(DeviceKind.valueOf(args[0]), 0);
        Buffer memory = device.allocate(TransferBench.BYTES);
        Transfer transfer = Transfer.open(settings, memory)) {
      try (Pattern pattern = new Pattern(memory)) {
        pattern.write();
      }
      IO.println(CARD + transfer.card());
      IO.readln();
    }
  }
}
