package dev.baton.bench.plan;

import dev.baton.bench.Figures;
import dev.baton.bench.load.Limits;
import dev.baton.bench.load.OfferedLoad;
import dev.baton.bench.load.Result;
import dev.baton.bench.load.Summary;
import dev.baton.bench.sim.Arrival;
import dev.baton.bench.sim.Fleet;
import dev.baton.bench.sim.Outcome;
import dev.baton.bench.sim.Policy;
import dev.baton.bench.sim.Simulation;
import dev.baton.bench.steps.NodeProfile;
import dev.baton.protocol.LatencyLimits;
import dev.baton.routing.placement.PredictedTime;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.DoubleFunction;
import java.util.function.IntFunction;

/**
 * Runs a load on layouts of one kind of node. Any number of threads may use it.
 *
 * @param load what is sent at so many requests a second
 * @param progress hears of each run as it ends
 */
public record Simulator(
    NodeProfile node,
    double linkGbPerSecond,
    DoubleFunction<OfferedLoad> load,
    Limits limits,
    Consumer<String> progress) {

  /** Below this a read would outlast its deadline, and there is no such link. */
  private static final double SLOWEST_LINK = 0.001;

  public static void requireLink(double gbPerSecond) {
    if (!(gbPerSecond >= SLOWEST_LINK && Double.isFinite(gbPerSecond))) {
      throw new IllegalArgumentException("--link-gb-per-second must be at least " + SLOWEST_LINK);
    }
  }

  /** Simulates the whole load, and sums up the requests that count. */
  public Summary run(Layout layout, double rate) {
    OfferedLoad offered = load.apply(rate);
    List<Result> results =
        Simulation.replay(
            fleet(layout), policy(layout), Arrival.of(offered.load()), Simulator::result);
    int uncounted = results.size() - offered.counted().size();
    Summary summary = Summary.of(rate, results.subList(uncounted, results.size()), limits);
    report(layout, rate, Table.share(summary) + " meet the limits");
    return summary;
  }

  /** What {@link #run} would say. A layout that is far from passing costs little. */
  public boolean passes(Layout layout, double rate) {
    boolean passes = Simulation.passes(fleet(layout), policy(layout), load.apply(rate), limits);
    report(layout, rate, passes ? "passes" : "misses");
    return passes;
  }

  private void report(Layout layout, double rate, String result) {
    progress.accept(
        "%s at %s requests/s and gaps of %s ms: %s"
            .formatted(
                layout.describe(), Figures.brief(rate), Figures.brief(limits.gapMillis()), result));
  }

  private Policy policy(Layout layout) {
    return new Policy(layout.disaggregate(), new PredictedTime())
        .within(LatencyLimits.ofMillis(limits.ttftMillis(), limits.gapMillis()));
  }

  private Fleet fleet(Layout layout) {
    NodeProfile.Sizes sizes = node.sizes();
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
        new ProfiledCosts(node, linkGbPerSecond),
        layout.unpinned() ? layout.decode() : 0);
  }

  private static Result result(Outcome outcome, double[] gapsMillis) {
    return switch (outcome.ending()) {
      case FINISHED -> new Result.Answered(outcome.timeToFirstToken().toNanos() / 1e6, gapsMillis);
      case BUSY -> new Result.Failed("refused as busy");
      case FAILED -> new Result.Failed("failed");
    };
  }
}
