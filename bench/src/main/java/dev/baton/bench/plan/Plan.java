package dev.baton.bench.plan;

import dev.baton.bench.load.Limits;
import dev.baton.bench.plot.Plot;
import dev.baton.bench.plot.Sweep;
import dev.baton.bench.steps.NodeProfile;
import dev.baton.protocol.Wire;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The planner's answer, and what it rests on.
 *
 * @param simulated always true, for whoever finds the JSON
 * @param rate requests a second
 * @param layouts the best first
 * @param chosen the layout that was given or is recommended; null if none meets the limits
 * @param curve null if none was asked for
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
    List<String> verdict,
    @Nullable GoodputCurve curve) {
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
        verdict,
        null);
  }

  public Plan with(GoodputCurve curve) {
    return new Plan(
        simulated,
        node,
        sizes,
        linkGbPerSecond,
        load,
        rate,
        limits,
        layouts,
        chosen,
        verdict,
        curve);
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
    List<Sweep> sweeps =
        layouts.stream().map(one -> new Sweep(one.layout().describe(), one.sweep())).toList();
    return Plot.svg(
        Stream.concat(
                Stream.ofNullable(curve)
                    .map(one -> one.plot("Simulated: Goodput of lasting traffic")),
                Sweep.plots("Simulated: ", sweeps, limits).stream())
            .toList());
  }
}
