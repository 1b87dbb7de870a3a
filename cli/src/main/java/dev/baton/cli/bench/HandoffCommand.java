package dev.baton.cli.bench;

import dev.baton.bench.Report;
import dev.baton.bench.handoff.HandoffBench;
import dev.baton.bench.handoff.HandoffPlan;
import dev.baton.bench.serve.Server;
import dev.baton.bench.transfer.TransferBench;
import dev.baton.cli.options.DeviceOptions;
import dev.baton.cli.options.ModelOptions;
import dev.baton.model.ModelFolder;
import dev.baton.transfer.TransferPath;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Runs {@link HandoffBench} against a {@code baton up} of its own. */
@Command(
    name = "handoff",
    description = {
      "Measures a new cluster's first hand-offs, and the gap after a stream's first token.",
      "It starts a cluster of its own."
    },
    footer = {"%nExample:", "  baton bench handoff --device cpu"})
final class HandoffCommand extends BenchCommand.Benchmark {
  @Mixin DeviceOptions device = new DeviceOptions();
  @Mixin ModelOptions model = new ModelOptions();

  @Option(
      names = "--path",
      paramLabel = "mapped|direct|staged",
      description = "The transfer path. Default: mapped.")
  TransferPath path = TransferPath.MAPPED;

  @Option(
      names = "--prompt-len",
      paramLabel = "N",
      description =
          "Tokens in each of the first prompts; later ones have an eighth, up to 2000. Default: 1000, or 32001 on a GPU.")
  @Nullable Integer promptTokens;

  @Option(
      names = "--streams",
      paramLabel = "N",
      description = "Other streams that decode while gaps are timed. Default: 4, or 16 on a GPU.")
  @Nullable Integer streams;

  @Option(
      names = "--cached",
      description =
          "Has the prefill node compute each prompt beforehand, as it always does on a GPU.")
  boolean cached;

  @Override
  List<String> jvmOptions() {
    return ServeCommand.clientJvm();
  }

  @Override
  Report measure() throws IOException, InterruptedException {
    HandoffPlan plan = HandoffPlan.on(device.kind(), promptTokens, streams, cached);
    ModelFolder folder = model.fetch();
    BenchCommand.announce("the path alone");
    Report.Row reference = TransferBench.rate(device.kind(), path);
    try (OwnCluster cluster =
        new OwnCluster(
            folder,
            device.kind(),
            "--prefill=1",
            "--decode=1",
            "--disaggregate=always",
            "--path=" + path)) {
      HandoffBench bench =
          new HandoffBench(new Server(cluster.url().toString(), null), cluster.patience(), plan);
      BenchCommand.announce("the first hand-offs");
      List<Report.Row> rows = new ArrayList<>(bench.firstHandoffs(reference));
      BenchCommand.announce("gaps");
      rows.addAll(bench.gaps(folder.config().maxPositions()));
      return new Report(
          "Hand-offs of %s on a new cluster, on %s%s"
              .formatted(model.model, device.kind(), plan.cached() ? ", of cached prompts" : ""),
          rows);
    }
  }
}
