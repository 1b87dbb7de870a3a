package dev.baton.cli.bench;

import dev.baton.bench.Report;
import dev.baton.bench.drain.DrainBench;
import dev.baton.cli.options.DeviceOptions;
import dev.baton.cli.options.ModelOptions;
import dev.baton.model.ModelFolder;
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
    String name = "--served-model-name=" + DrainBench.MODEL_NAME;
    try (OwnCluster cluster =
            new OwnCluster(folder, device.kind(), "--prefill=0", "--decode=2", name);
        DrainBench bench =
            new DrainBench(cluster.url(), cluster.patience(), folder.config().maxPositions())) {
      return bench.run(model.model);
    }
  }
}
