package dev.baton.bench.plan;

import dev.baton.bench.load.Limits;
import dev.baton.bench.load.Summary;
import dev.baton.bench.plot.Plot;
import dev.baton.bench.steps.NodeProfile;
import dev.baton.protocol.Wire;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * The planner's answer, and what it rests on.
 *
 * @param simulated always true, for whoever finds the JSON
 * @param rate requests a second
 * @param layouts the best first
 * @param chosen the layout that was given or is recommended; null if none meets the limits
 */
public record Plan(
    boolean simulated,
    NodeProfile.Subject node,
    NodeProfile.Sizes sizes,
    double linkGbPerSecond,
    String load,
    double rate,
    Limits limits,
    List<Forecast> layouts,
    @Nullable Layout chosen,
    List<String> verdict) {
  static Plan of(
      Question question, List<Forecast> layouts, @Nullable Layout chosen, List<String> verdict) {
    return new Plan(
        true,
        question.node().subject(),
        question.node().sizes(),
        question.linkGbPerSecond(),
        question.load().describe(),
        question.rate(),
        question.limits(),
        layouts,
        chosen,
        verdict);
  }

  public String table() {
    return Table.of(this);
  }

  public String json() {
    return Wire.JSON.writeValueAsString(this);
  }

  /** Writes the JSON, the plot and, if a layout is chosen, its Helm values. Returns their paths. */
  public List<Path> save(Path folder) throws IOException {
    List<Path> files = new ArrayList<>();
    files.add(Files.writeString(folder.resolve("plan.json"), json() + "\n"));
    files.add(Files.writeString(folder.resolve("plan.svg"), svg()));
    Path values = folder.resolve("plan-values.yaml");
    if (chosen == null) {
      Files.deleteIfExists(values); // an earlier plan's would pass for this one's
    } else {
      files.add(Files.writeString(values, HelmValues.of(this, chosen)));
    }
    return files;
  }

  private String svg() {
    return Plot.svg(
        List.of(
            plot("Simulated: % within both limits", Summary::metPercent)
                .withRule("target", Summary.TARGET_PERCENT),
            plot("Simulated: first token, p90, ms", run -> run.ttftMillis().p90())
                .withRule("limit", limits.ttftMillis())
                .withLogarithmicY(),
            plot("Simulated: a request's p99 gap, p90, ms", run -> run.requestP99GapMillis().p90())
                .withRule("limit", limits.gapMillis())
                .withLogarithmicY()));
  }

  private Plot plot(String title, ToDoubleFunction<Summary> y) {
    Function<Forecast, Plot.Line> line =
        forecast ->
            new Plot.Line(
                forecast.layout().describe(),
                forecast.sweep().stream()
                    .map(run -> new Plot.Point(run.rate(), y.applyAsDouble(run)))
                    .toList());
    return Plot.of(title, "requests/s", layouts.stream().map(line).toList());
  }
}
