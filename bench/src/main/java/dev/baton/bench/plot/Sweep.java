package dev.baton.bench.plot;

import dev.baton.bench.load.Limits;
import dev.baton.bench.load.Percentiles;
import dev.baton.bench.load.Summary;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;

/** One system's runs, by rate. */
public record Sweep(String name, List<Summary> runs) {
  private static final String RATE = "requests/s";

  /**
   * The share within the limits and both latencies, with a line for each sweep.
   *
   * @param prefix for each title
   * @return an {@code svg} element, which is also a whole file
   */
  public static String svg(String prefix, List<Sweep> sweeps, Limits limits) {
    return Plot.svg(plots(prefix, sweeps, limits));
  }

  public static List<Plot> plots(String prefix, List<Sweep> sweeps, Limits limits) {
    return List.of(
        new Plot(
            prefix + "Requests within both limits, %",
            RATE,
            sweeps.stream().map(one -> one.line(_ -> true, Summary::metPercent)).toList(),
            new Plot.Rule("target", Summary.TARGET_PERCENT),
            false,
            List.of()),
        p90(prefix + "Time to first token", sweeps, Summary::ttftMillis, limits.ttftMillis()),
        p90(
            prefix + "A request's p99 gap",
            sweeps,
            Summary::requestP99GapMillis,
            limits.gapMillis()));
  }

  /** A run with no such times has no point, since its 0 would look like the best. */
  private static Plot p90(
      String title, List<Sweep> sweeps, Function<Summary, Percentiles> times, double limit) {
    List<Plot.Line> lines =
        sweeps.stream()
            .map(
                one -> one.line(run -> times.apply(run).count() > 0, run -> times.apply(run).p90()))
            .toList();
    return new Plot(
        title + " at p90, ms", RATE, lines, new Plot.Rule("limit", limit), true, List.of());
  }

  private Plot.Line line(Predicate<Summary> shown, ToDoubleFunction<Summary> y) {
    return new Plot.Line(
        name,
        runs.stream()
            .filter(shown)
            .map(run -> new Plot.Point(run.rate(), y.applyAsDouble(run), ""))
            .toList());
  }
}
