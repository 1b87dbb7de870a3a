package dev.baton.bench.plan;

import dev.baton.bench.Figures;
import dev.baton.bench.load.Limits;
import dev.baton.bench.load.Load;
import dev.baton.bench.load.OfferedLoad;
import dev.baton.routing.placement.Disaggregation;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the curve of a question's load, as lasting traffic.
 *
 * @param nodes null to take those of the answer
 */
public record CurvePlanner(
    Question question,
    @Nullable Integer nodes,
    List<Double> gapsMillis,
    Consumer<String> progress) {
  /** More nodes change the goodput of each but little, and every split of them is tried. */
  private static final int MOST_USUAL_NODES = 8;

  /** A run lasts so many times as long as the mean request may take within the limits. */
  private static final int LIFETIMES = 10;

  /** In idle steps. A looser gap limit does not make streams any slower. */
  private static final int SLOWEST_STEPS = 20;

  public CurvePlanner {
    if (nodes != null && (nodes < 2 || nodes > Layout.MAX_NODES)) {
      throw new IllegalArgumentException("--curve-nodes must be from 2 to " + Layout.MAX_NODES);
    }
    if (!gapsMillis.stream().allMatch(gap -> gap > 0 && Double.isFinite(gap))) {
      throw new IllegalArgumentException("--curve-gap-limits must be milliseconds above 0");
    }
    gapsMillis = gapsMillis.stream().sorted().distinct().toList();
  }

  /** The question's own, and some multiples of an idle step that are not close to it. */
  public static List<Double> usualGaps(Question question) {
    double own = question.limits().gapMillis();
    double step = question.node().times().idleStepMillis();
    Stream<Double> others =
        DoubleStream.of(2, 3, 5, 10)
            .mapToObj(steps -> Double.valueOf(Figures.brief(steps * step)))
            .filter(gap -> gap > 0 && Math.abs(gap / own - 1) > 0.15);
    return Stream.concat(Stream.of(own), others).toList();
  }

  public GoodputCurve curveFor(Layout answer, @Nullable Disaggregation onlyMode) {
    int count = nodes != null ? nodes : Math.clamp(answer.nodes(), 2, MOST_USUAL_NODES);
    return new GoodputCurve(
        count, Parallel.map(gapsMillis, gap -> point(simulator(gap), count, onlyMode)));
  }

  private static CurvePoint point(
      Simulator simulator, int count, @Nullable Disaggregation onlyMode) {
    return CurvePoint.of(
        simulator, new Contest(simulator::passes), count, Layout.splitModes(onlyMode));
  }

  private Simulator simulator(double gapMillis) {
    Load load = question.load();
    Limits limits = new Limits(question.limits().ttftMillis(), gapMillis);
    double usualGap = Math.min(gapMillis, SLOWEST_STEPS * question.node().times().idleStepMillis());
    double lifetimeMillis =
        limits.ttftMillis() + usualGap * load.outputTokens() / load.requests().size();
    Duration time = Duration.ofMillis(Math.round(LIFETIMES * lifetimeMillis));
    return question.simulator(rate -> OfferedLoad.lasting(time, load, rate), limits, progress);
  }
}
