package dev.baton.bench.plan;

import dev.baton.bench.Figures;
import dev.baton.bench.load.Percentiles;
import dev.baton.bench.load.Summary;
import java.util.LinkedHashMap;
import java.util.SequencedMap;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;

/** A plan for a terminal, with a column for each layout. */
final class Table {
  private Table() {}

  static String of(Plan plan) {
    SequencedMap<String, Function<Forecast, String>> rows = new LinkedHashMap<>();
    rows.put("simulated", one -> one.layout().describe());
    rows.put("nodes", one -> Integer.toString(one.layout().nodes()));
    rows.put("within both limits", one -> share(one.summary()));
    rows.put("first token, ms, p50 / p90 / p99", one -> cell(one.summary().ttftMillis()));
    rows.put("gaps, ms", one -> cell(one.summary().gapMillis()));
    rows.put("a request's p99 gap, ms", one -> cell(one.summary().requestP99GapMillis()));
    rows.put("goodput, requests/s", Table::goodput);

    StringBuilder text = new StringBuilder(heading(plan)).append('\n');
    rows.forEach((name, cell) -> {
      String cells =
          plan.layouts().stream()
              .map(cell)
              .map("%-32s"::formatted)
              .collect(Collectors.joining(" "));
      text.append("  %-34s %s".formatted(name, cells).stripTrailing()).append('\n');
    });
    if (plan.curve() != null) {
      text.append('\n').append(curve(plan.curve()));
    }
    return text.append('\n').append(String.join("\n", plan.verdict())).toString();
  }

  private static String curve(GoodputCurve curve) {
    String row = "  %13s  %20s  %14s  %14s  %s";
    StringJoiner lines = new StringJoiner("\n", "", "\n");
    lines.add(
        "Goodput of lasting traffic on %d nodes, in requests/s for each node"
            .formatted(curve.nodes()));
    lines.add(
        row.formatted(
            "gap limit, ms", "tokens/s for a user", "replicas", "best split", "prefill + decode"));
    for (CurvePoint point : curve.points()) {
      lines.add(
          row.formatted(
                  Figures.brief(point.gapMillis()),
                  Figures.brief(point.tokensPerSecondPerUser()),
                  perNode(point.replicas()),
                  perNode(point.split()),
                  point.split().rate() > 0 ? point.split().layout().brief() : "")
              .stripTrailing());
    }
    return lines.add(curve.whereReplicasWin()).toString();
  }

  private static String perNode(Winner winner) {
    String bound = winner.goodput().missedAt() == null ? "at least " : "";
    return winner.rate() > 0 ? bound + Figures.brief(winner.ratePerNode()) : "none";
  }

  /** Three lines that say what was simulated. */
  static String heading(Plan plan) {
    return """
    Simulated from the step times of %s, with links of %s GB/s
    Load: %s, at %s requests/s
    Limits, for %d%% of requests: %s
    """
        .formatted(
            plan.node().describe(),
            Figures.brief(plan.linkGbPerSecond()),
            plan.load(),
            Figures.brief(plan.rate()),
            Summary.TARGET_PERCENT,
            plan.limits().describe());
  }

  /** Rounded down, so that a miss never reads as the target. */
  static String share(Summary run) {
    return (int) run.metPercent() + "%";
  }

  private static String cell(Percentiles times) {
    return times.count() == 0
        ? "none"
        : DoubleStream.of(times.p50(), times.p90(), times.p99())
            .mapToObj(Figures::brief)
            .collect(Collectors.joining(" / "));
  }

  private static String goodput(Forecast forecast) {
    double rate = forecast.goodput().rate();
    Double missedAt = forecast.goodput().missedAt();
    if (missedAt == null) {
      return "at least " + Figures.brief(rate);
    }
    return rate == 0 ? "below " + Figures.brief(missedAt) : Figures.brief(rate);
  }
}
