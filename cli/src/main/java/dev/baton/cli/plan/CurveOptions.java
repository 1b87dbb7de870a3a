package dev.baton.cli.plan;

import dev.baton.bench.plan.CurvePlanner;
import dev.baton.bench.plan.Question;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say which curve a plan has. */
final class CurveOptions {
  @Option(
      names = "--curve-nodes",
      paramLabel = "N",
      description = "Nodes in each of the curve's layouts. Default: the answer's, from 2 to 8.")
  @Nullable Integer nodes;

  @Option(
      names = "--curve-gap-limits",
      paramLabel = "MS",
      split = ",",
      description = "A point for each. Default: --gap-limit, and 2, 3, 5 and 10 idle steps.")
  @Nullable List<Double> gapLimits;

  @Option(names = "--no-curve", description = "Leaves out the curve, which takes most of the time.")
  boolean skipped;

  CurvePlanner planner(Question question, Consumer<String> progress) {
    return new CurvePlanner(
        question,
        nodes,
        gapLimits == null ? CurvePlanner.usualGaps(question) : gapLimits,
        progress);
  }
}
