package dev.baton.bench.layouts;

import dev.baton.bench.plan.Contest;
import dev.baton.bench.plan.CurvePoint;
import dev.baton.bench.plan.Layout;
import dev.baton.bench.plan.Parallel;
import dev.baton.bench.plan.Simulator;
import dev.baton.bench.plan.Winner;
import java.util.List;
import java.util.function.Consumer;

/**
 * Finds the goodput of so many nodes as replicas, in their best split, and with their roles left to
 * the cluster.
 */
public record LayoutsBench(int nodes, double linkGbPerSecond, Consumer<String> progress) {
  public LayoutsBench {
    if (nodes < 2 || nodes > Layout.MAX_NODES) {
      throw new IllegalArgumentException("--nodes must be from 2 to " + Layout.MAX_NODES);
    }
    Simulator.requireLink(linkGbPerSecond);
  }

  public LayoutsTable run(List<Scenario> scenarios, RunLog log) {
    return new LayoutsTable(
        true, nodes, linkGbPerSecond, Parallel.map(scenarios, one -> row(one, log)));
  }

  private LayoutsTable.Row row(Scenario scenario, RunLog log) {
    Simulator simulator =
        scenario.simulator(
            linkGbPerSecond,
            line -> progress.accept(scenario.model() + ", " + scenario.traffic() + ": " + line));
    Contest contest = new Contest(log.passes(scenario.name(), simulator));
    CurvePoint fixed = CurvePoint.of(simulator, contest, nodes, Layout.splitModes(null));
    Layout unpinned = Layout.unpinned(nodes, scenario.node().sizes().maxNumBatchedTokens());
    double guess = fixed.best().rate() > 0 ? fixed.best().rate() : 1;
    Winner cluster = contest.among(List.of(unpinned), guess);
    return new LayoutsTable.Row(
        scenario.model(),
        scenario.node().subject().deviceName(),
        scenario.traffic(),
        scenario.limits(),
        fixed,
        cluster);
  }
}
