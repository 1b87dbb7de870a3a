package dev.baton.bench.plan;

import dev.baton.bench.Figures;
import dev.baton.bench.load.Result;
import dev.baton.bench.load.Summary;
import dev.baton.bench.sim.Arrival;
import dev.baton.bench.sim.Costs;
import dev.baton.bench.sim.Fleet;
import dev.baton.bench.sim.Outcome;
import dev.baton.bench.sim.Policy;
import dev.baton.bench.sim.Simulation;
import dev.baton.bench.steps.NodeProfile;
import dev.baton.routing.placement.PredictedTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntFunction;

/** Runs a question's load on layouts, each at each rate only once. */
final class Simulator {
  private record Trial(Layout layout, double rate) {}

  private final Question question;
  private final Consumer<String> progress;
  private final Map<Trial, Summary> done = new HashMap<>();

  Simulator(Question question, Consumer<String> progress) {
    this.question = question;
    this.progress = progress;
  }

  Summary run(Layout layout) {
    return run(layout, question.rate());
  }

  Summary run(Layout layout, double rate) {
    return done.computeIfAbsent(new Trial(layout, rate), _ -> simulate(layout, rate));
  }

  private Summary simulate(Layout layout, double rate) {
    Policy policy = new Policy(layout.disaggregate(), new PredictedTime());
    List<Result> results =
        Simulation.replay(
            fleet(layout), policy, Arrival.of(question.load().atRate(rate)), Simulator::result);
    Summary summary = Summary.of(rate, results, question.limits());
    progress.accept(
        "%s at %s requests/s: %s meet the limits"
            .formatted(layout.describe(), Figures.brief(rate), Table.share(summary)));
    return summary;
  }

  private Fleet fleet(Layout layout) {
    NodeProfile.Sizes sizes = question.node().sizes();
    IntFunction<Fleet.Nodes> nodes =
        count ->
            new Fleet.Nodes(
                count, sizes.kvBlocks(), layout.maxNumBatchedTokens(), sizes.maxNumSeqs());
    return new Fleet(
        nodes.apply(layout.prefill()),
        nodes.apply(layout.decode()),
        sizes.blockSize(),
        sizes.groups(),
        sizes.longestRequest(),
        Costs.of(question.node().times(), question.linkGbPerSecond()));
  }

  private static Result result(Outcome outcome, double[] gapsMillis) {
    return switch (outcome.ending()) {
      case FINISHED -> new Result.Answered(outcome.timeToFirstToken().toNanos() / 1e6, gapsMillis);
      case BUSY -> new Result.Failed("refused as busy");
      case FAILED -> new Result.Failed("failed");
    };
  }
}
