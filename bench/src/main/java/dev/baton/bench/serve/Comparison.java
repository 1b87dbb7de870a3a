package dev.baton.bench.serve;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.bench.load.Limits;
import dev.baton.bench.load.Percentiles;
import dev.baton.bench.load.Summary;
import dev.baton.bench.plot.Markup;
import dev.baton.bench.plot.Plot;
import java.io.IOException;
import java.io.InputStream;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/**
 * Measurements under one pair of limits, as plots or as a page. Those of one label are one line.
 */
public final class Comparison {
  private static final String RATE = "requests/s";

  private final Collection<Measurement> systems;
  private final Limits limits;

  public Comparison(List<Measurement> measurements) {
    Measurement first = measurements.getFirst();
    limits = first.limits();
    Map<String, Measurement> byLabel = new LinkedHashMap<>();
    for (Measurement each : measurements) {
      if (!each.limits().equals(limits)) {
        throw new IllegalArgumentException(
            "'%s' and '%s' had different limits; measure all with one --ttft-limit and --gap-limit"
                .formatted(first.label(), each.label()));
      }
      byLabel.merge(each.label(), each, Measurement::plus);
    }
    systems = byLabel.values();
  }

  public String svg() {
    List<Plot.Line> met = lines(_ -> true, Summary::metPercent);
    return Plot.svg(
        List.of(
            Plot.of("Requests within both limits, %", RATE, met)
                .withRule("target", Summary.TARGET_PERCENT),
            p90("Time to first token at p90, ms", Summary::ttftMillis, limits.ttftMillis()),
            p90(
                "A request's p99 gap at p90, ms",
                Summary::requestP99GapMillis,
                limits.gapMillis())));
  }

  /** One file, which loads nothing else. */
  public String html() throws IOException {
    String results =
        svg() + systems.stream().map(Comparison::section).collect(Collectors.joining());
    try (InputStream page = Comparison.class.getResourceAsStream("page.html")) {
      return new String(page.readAllBytes(), UTF_8).replace("<!-- results -->", results);
    }
  }

  private Plot p90(String title, Function<Summary, Percentiles> times, double limit) {
    return Plot.of(
            title, RATE, lines(run -> times.apply(run).count() > 0, run -> times.apply(run).p90()))
        .withRule("limit", limit)
        .withLogarithmicY();
  }

  private List<Plot.Line> lines(Predicate<Summary> shown, ToDoubleFunction<Summary> y) {
    return systems.stream()
        .map(system ->
            new Plot.Line(
                system.label(),
                system.runs().stream()
                    .map(Run::summary)
                    .filter(shown)
                    .map(run -> new Plot.Point(run.rate(), y.applyAsDouble(run)))
                    .toList()))
        .toList();
  }

  private static String section(Measurement system) {
    Findings findings = new Findings(system);
    String rows =
        findings.rows().stream()
            .map(row -> around("tr", each("td", row)))
            .collect(Collectors.joining());
    return around(
        "section",
        each("h2", List.of(system.label()))
            + around("ul", each("li", findings.facts()))
            + around("table", around("tr", each("th", Findings.HEADINGS)) + rows)
            + around("ul", each("li", findings.notes())));
  }

  private static String each(String tag, List<String> texts) {
    return texts.stream()
        .map(text -> around(tag, Markup.escape(text)))
        .collect(Collectors.joining());
  }

  private static String around(String tag, String markup) {
    return "<%1$s>%2$s</%1$s>\n".formatted(tag, markup);
  }
}
