package dev.baton.bench.layouts;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import dev.baton.bench.Figures;
import dev.baton.bench.load.Limits;
import dev.baton.bench.plan.CurvePoint;
import dev.baton.bench.plan.GoodputCurve;
import dev.baton.bench.plan.Winner;
import dev.baton.bench.plot.Plot;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * What {@link LayoutsBench} found.
 *
 * @param simulated always true, for whoever finds the JSON
 */
public record LayoutsTable(boolean simulated, int nodes, double linkGbPerSecond, List<Row> rows) {
  private static final String LINE =
      "| %-14s | %-8s | %6s | %8s | %10s | %-12s | %16s | %7s | %20s |";

  /**
   * The goodput of each kind of layout in one {@link Scenario}.
   *
   * @param cluster with the roles left to it
   */
  public record Row(
      String model,
      String device,
      String traffic,
      Limits limits,
      CurvePoint fixed,
      Winner cluster) {
    private String line() {
      Winner split = fixed.split();
      return LINE.formatted(
          model,
          traffic,
          Figures.brief(limits.gapMillis()),
          rate(fixed.replicas()),
          rate(split),
          split.rate() > 0 ? split.layout().brief() : "",
          ratio(split, fixed.replicas()),
          rate(cluster),
          ratio(cluster, fixed.best()));
    }
  }

  /** In Markdown, which also reads in a terminal. */
  public String text() {
    String heading =
        LINE.formatted(
            "model",
            "traffic",
            "gap ms",
            "replicas",
            "best split",
            "which",
            "split / replicas",
            "cluster",
            "cluster / best fixed");
    return """
    Simulated: goodput in requests/s of %d nodes (%s), with links of %s GB/s

    %s
    %s
    %s\
    """
        .formatted(
            nodes,
            rows.stream().map(Row::device).distinct().collect(joining(", ")),
            Figures.brief(linkGbPerSecond),
            heading,
            heading.replaceAll("[^|]", "-"),
            rows.stream().map(Row::line).collect(joining("\n")));
  }

  public boolean hasCurves() {
    return rows.stream().anyMatch(row -> row.traffic.equals(Scenario.AZURE));
  }

  /** Each model's curve on Azure's trace. */
  public String svg() {
    Map<String, List<CurvePoint>> curves =
        rows.stream()
            .filter(row -> row.traffic.equals(Scenario.AZURE))
            .collect(groupingBy(Row::model, LinkedHashMap::new, mapping(Row::fixed, toList())));
    return Plot.svg(
        curves.entrySet().stream()
            .map(curve ->
                new GoodputCurve(nodes, curve.getValue()).plot("Simulated: " + curve.getKey()))
            .toList());
  }

  private static String rate(Winner winner) {
    return winner.rate() > 0 ? Figures.brief(winner.rate()) : "none";
  }

  private static String ratio(Winner one, Winner other) {
    return other.rate() > 0 ? String.format(Locale.ROOT, "%.2f", one.rate() / other.rate()) : "";
  }
}
