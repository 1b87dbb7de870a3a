package dev.baton.bench.plan;

import dev.baton.bench.load.Goodput;
import dev.baton.bench.load.Summary;
import java.util.Comparator;
import java.util.List;

/**
 * How one layout does in the simulation.
 *
 * @param summary at the load's rate
 * @param sweep at each rate that the search for its goodput tried
 */
public record Forecast(Layout layout, Summary summary, Goodput goodput, List<Summary> sweep) {
  /** Those that pass come first: on fewer nodes, then with more goodput. The rest, by how close. */
  static final Comparator<Forecast> BEST_FIRST =
      Comparator.comparingInt(
              (Forecast one) -> one.passes() ? one.layout.nodes() : Integer.MAX_VALUE)
          .thenComparingDouble(one -> one.passes() ? -one.goodput.rate() : -one.summary.met());

  boolean passes() {
    return summary.passes();
  }
}
