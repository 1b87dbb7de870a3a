package dev.baton.cli.plan;

import dev.baton.bench.layouts.LayoutsBench;
import dev.baton.bench.layouts.LayoutsTable;
import dev.baton.bench.layouts.RunLog;
import dev.baton.bench.layouts.Scenario;
import dev.baton.bench.load.Load;
import dev.baton.bench.load.Trace;
import dev.baton.bench.steps.NodeProfile;
import dev.baton.cli.bench.BenchCommand;
import dev.baton.cli.process.Program;
import dev.baton.protocol.Wire;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Compares layouts on public traces. */
@Command(
    name = "layouts",
    description =
        "Compares replicas, every split and roles that are left to the cluster, in the simulation.",
    footer = {
      "%nExample:",
      "  baton bench layouts --experts steps.json --azure trace.csv --gap-limits 10 --only Azure"
    })
public final class LayoutsCommand implements Callable<Integer> {
  /** The swing is run at a limit under which disaggregation can pay. */
  private static final double DENSE_SWING_GAP_MILLIS = 8;

  private static final double EXPERTS_SWING_GAP_MILLIS = 10;

  @Spec CommandSpec spec = CommandSpec.create();

  @Option(names = "--dense", paramLabel = "FILE", description = "A dense model's step times.")
  @Nullable Path dense;

  @Option(names = "--experts", paramLabel = "FILE", description = "Those of a model with experts.")
  @Nullable Path experts;

  @Option(names = "--azure", paramLabel = "FILE", description = "Azure's conversation trace.")
  @Nullable Path azure;

  @Option(names = "--mooncake", paramLabel = "FILE", description = "Mooncake's conversation trace.")
  @Nullable Path mooncake;

  @Option(
      names = "--gap-limits",
      paramLabel = "MS",
      split = ",",
      description = "A row of each trace for each. Default: 8,10,15,25,50.")
  List<Double> gapLimits = List.of(8.0, 10.0, 15.0, 25.0, 50.0);

  @Option(names = "--nodes", paramLabel = "N", description = "Nodes in all. Default: 8.")
  int nodes = 8;

  @Option(
      names = "--only",
      paramLabel = "REGEX",
      description = "Which rows, such as 'swing' or 'Azure, 8 ms'. Default: all.")
  Pattern only = Pattern.compile("");

  @Option(
      names = "--resume",
      description = "Goes on from the runs in --result-dir, which this build must have made.")
  boolean resume;

  @Mixin SimulationOptions simulation = new SimulationOptions();

  @Override
  public Integer call() throws IOException {
    BenchCommand.moveToBenchJvm(spec, Program.KERNELS);
    PrintWriter err = spec.commandLine().getErr();
    LayoutsBench bench =
        new LayoutsBench(
            nodes, simulation.linkGbPerSecond, line -> err.println("Simulated " + line));
    List<Scenario> scenarios = scenarios();
    Path folder = simulation.createResultDir();
    LayoutsTable table = bench.run(scenarios, runLog(folder));
    String json = Wire.JSON.writeValueAsString(table);
    spec.commandLine().getOut().println(simulation.json ? json : table.text());
    if (folder != null) {
      err.println("Wrote " + Files.writeString(folder.resolve("layouts.json"), json + "\n"));
      if (table.hasCurves()) {
        err.println("Wrote " + Files.writeString(folder.resolve("layouts.svg"), table.svg()));
      }
    }
    return 0;
  }

  private RunLog runLog(@Nullable Path folder) throws IOException {
    if (folder == null) {
      if (resume) {
        throw new IllegalArgumentException("--resume needs the --result-dir of the earlier runs");
      }
      return RunLog.NONE;
    }
    Path file = folder.resolve("runs.tsv");
    return resume ? RunLog.resume(file) : RunLog.start(file);
  }

  private List<Scenario> scenarios() throws IOException {
    if (dense == null && experts == null) {
      throw new IllegalArgumentException("give step times with --dense, --experts or both");
    }
    List<Scenario> all = new ArrayList<>();
    if (dense != null) {
      addScenarios(NodeProfile.read(dense), DENSE_SWING_GAP_MILLIS, all);
    }
    if (experts != null) {
      addScenarios(NodeProfile.read(experts), EXPERTS_SWING_GAP_MILLIS, all);
    }
    List<Scenario> wanted = all.stream().filter(one -> only.matcher(one.name()).find()).toList();
    if (wanted.isEmpty()) {
      throw new IllegalArgumentException(
          "--only matches no row; they have names such as '%s'".formatted(all.getFirst().name()));
    }
    return wanted;
  }

  private void addScenarios(NodeProfile node, double swingGapMillis, List<Scenario> all)
      throws IOException {
    List<Double> gaps = gapLimits.stream().sorted().distinct().toList();
    all.add(Scenario.swing(node, swingGapMillis));
    if (azure != null) {
      Load trace = Trace.read(azure);
      gaps.forEach(gap -> all.add(Scenario.azure(node, trace, gap)));
    }
    if (mooncake != null) {
      Load trace = Trace.read(mooncake);
      gaps.forEach(gap -> all.add(Scenario.mooncake(node, trace, gap)));
    }
  }
}
