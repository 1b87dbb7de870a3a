package dev.baton.cli.bench;

import dev.baton.bench.Patience;
import dev.baton.cli.process.Program;
import dev.baton.cli.process.Supervisor;
import dev.baton.cli.up.Ports;
import dev.baton.device.DeviceKind;
import dev.baton.model.ModelFolder;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A {@code baton up} that a benchmark starts and stops. */
final class OwnCluster implements AutoCloseable {
  private final Supervisor supervisor = new Supervisor();
  private final int port = new Ports().any();

  OwnCluster(ModelFolder model, DeviceKind device, String... flags) {
    List<String> up =
        new ArrayList<>(
            List.of(
                "up",
                "--generation-config=vllm",
                "--port=" + port,
                "--device=" + device,
                "--model=" + model.path().toAbsolutePath(),
                "--load-format=" + model.loadFormat()));
    up.addAll(List.of(flags));
    supervisor.start("cluster", Program.BENCH.command(up), Map.of());
  }

  URI url() {
    return URI.create("http://127.0.0.1:" + port);
  }

  Patience patience() {
    return new Patience(supervisor::failedStart);
  }

  @Override
  public void close() {
    supervisor.stop();
  }
}
