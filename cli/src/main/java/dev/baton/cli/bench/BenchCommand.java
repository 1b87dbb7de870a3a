package dev.baton.cli.bench;

import dev.baton.bench.Report;
import dev.baton.bench.engine.EngineBench;
import dev.baton.bench.engine.EngineKinds;
import dev.baton.bench.engine.LatencyBench;
import dev.baton.bench.engine.SchemaBench;
import dev.baton.bench.engine.SpeculationBench;
import dev.baton.bench.engine.StagesBench;
import dev.baton.bench.kinds.KindsPlan;
import dev.baton.bench.steps.NodeProfile;
import dev.baton.bench.steps.StepBench;
import dev.baton.bench.transfer.TransferBench;
import dev.baton.cli.options.DeviceOptions;
import dev.baton.cli.options.DrafterOptions;
import dev.baton.cli.options.ModelOptions;
import dev.baton.cli.options.SplitOptions;
import dev.baton.cli.plan.LayoutsCommand;
import dev.baton.cli.process.Exec;
import dev.baton.cli.process.Program;
import dev.baton.device.DeviceKind;
import dev.baton.engine.DrafterChoice;
import dev.baton.engine.stage.Split;
import dev.baton.model.ModelFolder;
import dev.baton.protocol.Wire;
import java.io.IOException;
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

/** Runs a benchmark and prints its report. */
@Command(
    name = "bench",
    description = "Runs a benchmark.",
    footer = {"%nExample:", "  baton bench transfer --json"},
    subcommands = {
      ServeCommand.class,
      PlotCommand.class,
      BenchCommand.Engine.class,
      KindsCommand.class,
      BenchCommand.Schema.class,
      BenchCommand.Transfer.class,
      HandoffCommand.class,
      RouterCommand.class,
      ReplayCommand.class,
      LayoutsCommand.class,
      DrainCommand.class
    })
public final class BenchCommand {
  abstract static class Benchmark implements Callable<Integer> {
    @Spec CommandSpec spec = CommandSpec.create();

    @Option(names = "--json", description = "Prints JSON in place of a table.")
    boolean json;

    abstract Report measure() throws Exception;

    List<String> jvmOptions() {
      return List.of();
    }

    @Override
    public Integer call() throws Exception {
      moveToBenchJvm(spec, jvmOptions());
      Report report = measure();
      System.out.println(json ? Wire.JSON.writeValueAsString(report) : report.table());
      return 0;
    }
  }

  abstract static class ModelBenchmark extends Benchmark {
    @Mixin DeviceOptions device = new DeviceOptions();
    @Mixin ModelOptions model = new ModelOptions();

    @Option(
        names = "--threads",
        paramLabel = "N",
        description = "CPU threads. Default: every core.")
    int threads = Runtime.getRuntime().availableProcessors();

    abstract Report measureModel() throws Exception;

    @Override
    Report measure() throws Exception {
      Report report = measureModel();
      return model.loadFormat.isDummy()
          ? new Report(report.title() + "; with dummy weights", report.rows())
          : report;
    }

    @Override
    List<String> jvmOptions() {
      return Program.KERNELS;
    }
  }

  @Command(
      name = "engine",
      description = {
        "Measures decode, prefill and speculation, what a split costs, or step times for plan.",
        "With --devices it measures only that split, against one stage on the first device."
      },
      footer = {
        "%nExamples:",
        "  baton bench engine --only rates",
        "  baton bench engine --only latency --model Qwen/Qwen3-30B-A3B --load-format dummy",
        "  baton bench engine --only kinds --kinds 'penalty|schema'",
        "  baton bench engine --devices 0,0",
        "  baton bench engine --threads 4 --save-step-times steps.json"
      })
  static final class Engine extends ModelBenchmark {
    private static final int ROUNDS = 5;

    enum Part {
      RATES,
      LATENCY,
      KINDS,
      SPECULATION
    }

    @Mixin DrafterOptions drafter = new DrafterOptions();
    @Mixin SplitOptions stages = new SplitOptions();
    @Mixin KindsOptions kinds = new KindsOptions();

    @Option(
        names = "--only",
        paramLabel = "rates|latency|kinds|speculation",
        description = {
          "rates: tokens a second in decode and prefill.",
          "latency: the time of steps, of long prompts and of top-k.",
          "kinds: what penalties, schemas and other kinds of request cost beside a plain one.",
          "speculation: the gain from --speculate, or else from ngram.",
          "Default: all, but no latency or kinds on a CPU, and no speculation with dummy weights."
        })
    @Nullable Part only;

    @Option(
        names = "--save-step-times",
        paramLabel = "FILE",
        description = "Measures only how long passes take, and saves that for 'baton plan'.")
    @Nullable Path saveStepTimes;

    @Override
    Report measureModel() throws Exception {
      Split split = new Split(stages.devices(), stages.layers());
      if (saveStepTimes != null) {
        if (only != null || drafter.isGiven() || !split.devices().values().isEmpty()) {
          throw new IllegalArgumentException(
              "--save-step-times measures plain passes on one device, and takes no --only, --speculate or --devices");
        }
        return measureSteps(saveStepTimes);
      }
      if (split.devices().values().isEmpty()) {
        return measureOneStage(model.fetch());
      }
      if (only != null) {
        throw new IllegalArgumentException(
            "--devices measures what a split costs, and takes no --only");
      }
      return StagesBench.run(model.fetch(), device.kind(), split, threads, ROUNDS);
    }

    private Report measureSteps(Path file) throws IOException {
      if (Files.isDirectory(file)
          || !Files.isWritable(
              Files.exists(file) ? file : file.toAbsolutePath().resolveSibling(""))) {
        throw new IOException("cannot write the file " + file);
      }
      NodeProfile profile =
          StepBench.run(
              model.fetch(),
              model.model,
              model.revision,
              device.kind(),
              threads,
              BenchCommand::announce);
      profile.write(file);
      return profile.report();
    }

    private Report measureOneStage(ModelFolder folder) throws Exception {
      DrafterChoice choice = drafter.fetch(folder).orElseGet(DrafterChoice.Ngram::new);
      boolean onCpu = device.kind() == DeviceKind.CPU;
      KindsPlan plan = kinds.plan(onCpu);
      List<Report> parts = new ArrayList<>();
      if (only == null || only == Part.RATES) {
        parts.add(EngineBench.run(folder, device.kind(), threads));
      }
      if (only == Part.LATENCY || (only == null && !onCpu)) {
        announce("latency");
        parts.add(LatencyBench.run(folder, device.kind(), threads, System.err::println));
      }
      if (only == Part.KINDS || (only == null && !onCpu)) {
        announce("kinds of request");
        parts.add(EngineKinds.run(folder, device.kind(), threads, plan, System.err::println));
      }
      if (only == Part.SPECULATION || (only == null && !folder.loadFormat().isDummy())) {
        announce("speculation");
        parts.add(
            new Report(
                "Speculation with " + choice.argument(),
                SpeculationBench.run(folder, choice, device.kind(), threads, ROUNDS)));
      }
      return Report.join(parts);
    }
  }

  @Command(
      name = "schema",
      description = "Measures what a JSON Schema adds to the time per token.",
      footer = {"%nExample:", "  baton bench schema --threads 2"})
  static final class Schema extends ModelBenchmark {
    private static final int ROUNDS = 7;

    @Override
    Report measureModel() throws Exception {
      return SchemaBench.run(model.fetch(), device.kind(), threads, ROUNDS);
    }
  }

  @Command(
      name = "transfer",
      description = "Measures each transfer path, by reading from a second process.",
      footer = {"%nExample:", "  baton bench transfer --only mapped --rounds 3"})
  static final class Transfer extends Benchmark {
    @Mixin DeviceOptions device = new DeviceOptions();

    @Option(
        names = "--only",
        paramLabel = "REGEX",
        description = "Which paths and baselines, such as 'mapped|NIXL'. Default: all.")
    Pattern only = Pattern.compile("");

    @Option(
        names = "--rounds",
        paramLabel = "N",
        description = "Takes the median of N. Default: 1.")
    int rounds = 1;

    @Override
    Report measure() throws Exception {
      return TransferBench.run(device.kind(), only, rounds, BenchCommand::announce);
    }
  }

  /** The launcher's JVM is made to start fast. Long work needs one that is set up as a node's. */
  public static void moveToBenchJvm(CommandSpec spec, List<String> jvmOptions) {
    if (!Program.canBenchHere()) {
      List<String> arguments = spec.root().commandLine().getParseResult().originalArgs();
      Exec.replaceThisProcess(Program.BENCH.command(jvmOptions, arguments));
    }
  }

  static void announce(String name) {
    System.err.println("Measuring " + name);
  }
}
