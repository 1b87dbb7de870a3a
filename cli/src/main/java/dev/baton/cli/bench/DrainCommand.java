package dev.baton.cli.bench;

import dev.baton.bench.Report;
import dev.baton.bench.drain.DrainBench;
import dev.baton.cli.options.DeviceOptions;
import dev.baton.cli.options.ModelOptions;
import dev.baton.cli.process.Program;
import dev.baton.cli.process.Supervisor;
import dev.baton.cli.up.Ports;
import dev.baton.model.ModelFolder;
import java.net.URI;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Runs {@link DrainBench} against a {@code baton up} of its own. */
@Command(
    name = "drain",
    description = {
      "Measures the pause when a decode node drains, and when it is killed.",
      "It starts a cluster of its own."
    },
    footer = {"%nExample:", "  baton bench drain --device cpu"})
final class DrainCommand extends BenchCommand.Benchmark {
  @Mixin DeviceOptions device = new DeviceOptions();
  @Mixin ModelOptions model = new ModelOptions();

  @Override
  Report measure() throws InterruptedException {
    ModelFolder folder = model.fetch();
    int port = new Ports().any();
    List<String> up =
        List.of(
            "up",
            "--prefill=0",
            "--decode=2",
            "--generation-config=vllm",
            "--port=" + port,
            "--device=" + device.kind(),
            "--model=" + folder.path().toAbsolutePath(),
            "--load-format=" + model.loadFormat,
            "--served-model-name=" + DrainBench.MODEL_NAME);
    Supervisor supervisor = new Supervisor();
    supervisor.start("cluster", Program.BENCH.command(up), Map.of());
    try (DrainBench bench =
        new DrainBench(
            URI.create("http://127.0.0.1:" + port),
            supervisor::failedStart,
            folder.config().maxPositions())) {
      return bench.run(model.model);
    } finally {
      supervisor.stop();
    }
  }
}
