package dev.baton.bench.serve;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.bench.load.Limits;
import dev.baton.bench.plot.Markup;
import dev.baton.bench.plot.Sweep;
import java.io.IOException;
import java.io.InputStream;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Measurements under one pair of limits, as plots or as a page. Those of one label are one line.
 */
public final class Comparison {

  private final Collection<Measurement> systems;
  private final Limits limits;

  public Comparison(List<Measurement> measurements) {
    Measurement first = measurements.getFirst();
    limits = first.limits();
    Map<String, Measurement> byLabel = new LinkedHashMap<>();
    for (Measurement each : measurements) {
      if (!each.limits().equals(limits)) {
        throw new IllegalArgumentException(
            "'%s' and '%s' had different limits; measure the second with --ttft-limit %s --gap-limit %s"
                .formatted(first.label(), each.label(), limits.ttftMillis(), limits.gapMillis()));
      }
      byLabel.merge(each.label(), each, Measurement::plus);
    }
    systems = byLabel.values();
  }

  public String svg() {
    List<Sweep> sweeps =
        systems.stream()
            .map(system ->
                new Sweep(system.label(), system.runs().stream().map(Run::summary).toList()))
            .toList();
    return Sweep.svg("", sweeps, limits);
  }

  /** One file, which loads nothing else. */
  public String html() throws IOException {
    String results =
        svg() + systems.stream().map(Comparison::section).collect(Collectors.joining());
    try (InputStream page = Comparison.class.getResourceAsStream("page.html")) {
      return new String(page.readAllBytes(), UTF_8).replace("<!-- results -->", results);
    }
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
