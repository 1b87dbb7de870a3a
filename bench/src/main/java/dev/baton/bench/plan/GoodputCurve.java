package dev.baton.bench.plan;

import dev.baton.bench.Figures;
import dev.baton.bench.plot.Plot;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Requests a second for each node against tokens a second for each user.
 *
 * @param points the tightest gap limit first
 */
public record GoodputCurve(int nodes, List<CurvePoint> points) {
  /** Each point of the splits is named by its prefill and decode nodes. */
  public Plot plot(String title) {
    return new Plot(
        title,
        "tokens/s for each user (1 / gap limit)",
        List.of(
            line("replicas", CurvePoint::replicas),
            line("the best split, as prefill + decode nodes", CurvePoint::split)),
        null,
        false,
        List.of("requests/s for each of %d nodes".formatted(nodes), whereReplicasWin()));
  }

  String whereReplicasWin() {
    List<CurvePoint> won =
        points.stream()
            .filter(one -> one.best().rate() > 0 && one.best().equals(one.replicas()))
            .toList();
    if (won.isEmpty()) {
      return "A split wins at all of these gap limits.";
    }
    if (won.size() == points.size()) {
      return "Replicas win or draw at all of these gap limits.";
    }
    return won.equals(points.subList(points.size() - won.size(), points.size()))
        ? "Replicas win or draw from a gap limit of %s ms up.".formatted(gap(won.getFirst()))
        : won.stream()
            .map(GoodputCurve::gap)
            .collect(Collectors.joining(", ", "Replicas win or draw at ", " ms."));
  }

  private static String gap(CurvePoint point) {
    return Figures.brief(point.gapMillis());
  }

  private Plot.Line line(String name, Function<CurvePoint, Winner> kind) {
    return new Plot.Line(name, points.stream().map(one -> point(one, kind.apply(one))).toList());
  }

  private static Plot.Point point(CurvePoint point, Winner winner) {
    Layout layout = winner.layout();
    boolean named = layout.prefill() > 0 && winner.rate() > 0;
    return new Plot.Point(
        point.tokensPerSecondPerUser(),
        winner.ratePerNode(),
        named ? layout.prefill() + "+" + layout.decode() : "");
  }
}
