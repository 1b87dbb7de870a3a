package dev.baton.cli.plan;

import dev.baton.bench.load.Limits;
import dev.baton.bench.load.Load;
import dev.baton.bench.plan.CurvePlanner;
import dev.baton.bench.plan.Layout;
import dev.baton.bench.plan.Plan;
import dev.baton.bench.plan.Planner;
import dev.baton.bench.plan.Question;
import dev.baton.bench.plan.Unloaded;
import dev.baton.bench.steps.NodeProfile;
import dev.baton.cli.bench.BenchCommand;
import dev.baton.cli.options.LimitOptions;
import dev.baton.cli.options.LoadOptions;
import dev.baton.cli.process.Program;
import dev.baton.routing.placement.Disaggregation;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Recommends a layout, or predicts a given one. */
@Command(
    name = "plan",
    description = {
      "Finds the fewest nodes that serve a load within limits, and a curve of goodput against speed, in a simulation.",
      "With --prefill, --decode or --nodes it predicts that layout. It exits with 1 if a search finds none."
    },
    footer = {
      "%nExample, after 'baton bench engine --save-step-times steps.json':",
      "  baton plan --step-times steps.json --request-rate 2 --result-dir plan"
    })
public final class PlanCommand implements Callable<Integer> {
  @Spec CommandSpec spec = CommandSpec.create();

  @Option(
      names = "--step-times",
      paramLabel = "FILE",
      required = true,
      description = "From 'baton bench engine --save-step-times', on a node's hardware. Required.")
  Path stepTimes = Path.of("");

  @Option(
      names = "--request-rate",
      paramLabel = "F",
      description = "Requests a second. Default: a trace's own, or else 1.")
  @Nullable Double rate;

  @Mixin LoadOptions requests = new LoadOptions();
  @Mixin LimitOptions limits = new LimitOptions();

  @Option(
      names = "--max-nodes",
      paramLabel = "N",
      description = "The most to recommend. Default: 32.")
  int maxNodes = 32;

  @Option(
      names = "--prefill",
      paramLabel = "N",
      description =
          "Prefill nodes of a layout to predict; 0 gives plain replicas. Default: 1 with --decode.")
  @Nullable Integer prefill;

  @Option(
      names = "--decode",
      paramLabel = "N",
      description = "Its decode nodes. Default: 1 with --prefill.")
  @Nullable Integer decode;

  @Option(
      names = "--nodes",
      paramLabel = "N",
      description = "Nodes of a cluster to predict, whose roles are left to it.")
  @Nullable Integer nodes;

  @Option(
      names = "--disaggregate",
      paramLabel = "auto|always|never",
      description =
          "When a prefill node computes the prompt. Default: a search tries all; a given layout has auto.")
  @Nullable Disaggregation disaggregate;

  @Option(
      names = "--max-num-batched-tokens",
      paramLabel = "N",
      description = "A cap on the chunks that nodes size by the gap limit. Default: a node's.")
  @Nullable Integer maxNumBatchedTokens;

  @Option(
      names = "--max-num-seqs",
      paramLabel = "N",
      description = "Requests in a batch. Default: a node's.")
  @Nullable Integer maxNumSeqs;

  @Option(
      names = "--kv-blocks",
      paramLabel = "N",
      description = "Blocks in a node's KV pool. Default: as measured.")
  @Nullable Integer kvBlocks;

  @Mixin CurveOptions curve = new CurveOptions();
  @Mixin SimulationOptions simulation = new SimulationOptions();

  @Override
  public Integer call() throws Exception {
    BenchCommand.moveToBenchJvm(spec, Program.KERNELS);
    Question question = question();
    Path resultDir = simulation.createResultDir();
    PrintWriter err = spec.commandLine().getErr();
    Consumer<String> progress = line -> err.println("Simulated " + line);
    CurvePlanner curves = curve.planner(question, progress);
    Plan plan =
        answer(new Planner(question, progress), question.node().sizes().maxNumBatchedTokens());
    if (!curve.skipped) {
      plan = plan.with(curves.curveFor(plan.layouts().getFirst().layout(), disaggregate));
    }
    spec.commandLine().getOut().println(simulation.json ? plan.json() : plan.table());
    if (resultDir != null) {
      plan.save(resultDir).forEach(file -> err.println("Wrote " + file));
    }
    return plan.chosen() == null ? 1 : 0;
  }

  private Question question() throws IOException {
    NodeProfile measured = NodeProfile.read(stepTimes);
    NodeProfile node = measured.with(kvBlocks, maxNumSeqs, maxNumBatchedTokens);
    Load load = requests.load();
    // Default limits must not move with the chunk size, or layouts could not be compared.
    Limits wanted =
        limits.orElse(() -> new Unloaded(measured.with(kvBlocks, null, null)).limits(load));
    return new Question(
        node,
        simulation.linkGbPerSecond,
        load,
        rate != null ? rate : requests.isTrace() ? load.rate() : 1,
        wanted);
  }

  private Plan answer(Planner planner, int cap) {
    Disaggregation mode = Objects.requireNonNullElse(disaggregate, Disaggregation.AUTO);
    if (prefill == null && decode == null) {
      return nodes == null
          ? planner.recommend(maxNodes, disaggregate)
          : planner.predict(new Layout(0, nodes, mode, cap, true));
    }
    if (nodes != null) {
      throw new IllegalArgumentException(
          "--nodes leaves the roles to the cluster, so it takes no --prefill or --decode");
    }
    return planner.predict(
        new Layout(
            Objects.requireNonNullElse(prefill, 1),
            Objects.requireNonNullElse(decode, 1),
            mode,
            cap));
  }
}
