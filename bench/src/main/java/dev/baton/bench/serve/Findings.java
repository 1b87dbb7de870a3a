package dev.baton.bench.serve;

import dev.baton.bench.Figures;
import dev.baton.bench.load.Percentiles;
import dev.baton.bench.load.Summary;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A measurement in words and cells, for a terminal or a page. */
public record Findings(Measurement measurement) {
  private static final int MAX_CAUSES_SHOWN = 5;

  static final List<String> HEADINGS =
      List.of(
          "requests/s",
          "met",
          "failed",
          "TTFT p50",
          "p90",
          "p99",
          "gap p50",
          "p90",
          "p99",
          "first gap p50",
          "cached",
          "late p99");

  public String text() {
    List<String> lines = new ArrayList<>(facts());
    if (!measurement.runs().isEmpty()) {
      lines.add("");
      Stream.concat(Stream.of(HEADINGS), rows().stream())
          .map(Findings::aligned)
          .forEach(lines::add);
      lines.add("Times are in ms.");
      lines.addAll(notes());
    }
    return String.join("\n", lines);
  }

  List<String> facts() {
    List<String> facts = new ArrayList<>();
    facts.add(
        "Server: %s at %s".formatted(measurement.model(), String.join(", ", measurement.urls())));
    facts.add("Load: " + measurement.load());
    if (measurement.unloaded() != null) {
      facts.add("Unloaded: " + measurement.unloaded().describe());
    }
    facts.add("Limits: " + measurement.limits().describe());
    if (!measurement.runs().isEmpty()) {
      facts.add("Goodput: " + measurement.goodput().describe());
    }
    return facts;
  }

  List<List<String>> rows() {
    return measurement.runs().stream().map(Findings::row).toList();
  }

  /** Why requests missed, and what to beware of. */
  List<String> notes() {
    Stream<String> doubts =
        measurement.runs().stream()
            .map(Run::summary)
            .filter(run -> run.rate() == measurement.goodput().rate())
            .limit(1)
            .flatMap(run -> run.tooShortFor(run.rate()).stream());
    return Stream.concat(measurement.runs().stream().flatMap(Findings::notes), doubts).toList();
  }

  private static Stream<String> notes(Run run) {
    return Stream.concat(misses(run.summary()).stream(), run.warnings().stream())
        .map(note -> "At %s requests/s: %s".formatted(Figures.brief(run.summary().rate()), note));
  }

  private static List<String> misses(Summary summary) {
    List<String> misses = new ArrayList<>();
    if (summary.slowFirstToken() + summary.slowGaps() > 0) {
      misses.add(
          "%d missed the limit on the first token, and %d that on gaps"
              .formatted(summary.slowFirstToken(), summary.slowGaps()));
    }
    summary.failures().entrySet().stream()
        .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
        .limit(MAX_CAUSES_SHOWN)
        .forEach(cause -> misses.add("%d failed: %s".formatted(cause.getValue(), cause.getKey())));
    if (summary.failures().size() > MAX_CAUSES_SHOWN) {
      misses.add(
          "the JSON has %d more causes".formatted(summary.failures().size() - MAX_CAUSES_SHOWN));
    }
    return misses;
  }

  private static List<String> row(Run run) {
    Summary summary = run.summary();
    List<String> cells = new ArrayList<>();
    cells.add(Figures.brief(summary.rate()));
    cells.add(percent(summary.met(), summary.requests()));
    cells.add(String.valueOf(summary.failures().values().stream().mapToInt(count -> count).sum()));
    for (Percentiles times : List.of(summary.ttftMillis(), summary.gapMillis())) {
      DoubleStream.of(times.p50(), times.p90(), times.p99())
          .forEach(millis -> cells.add(cell(times, millis)));
    }
    cells.add(cell(run.firstGapMillis(), run.firstGapMillis().p50()));
    cells.add(percent(run.cachedTokens(), run.inputTokens()));
    cells.add(Figures.brief(run.latenessMillis().p99()));
    return cells;
  }

  private static String cell(Percentiles times, double millis) {
    return times.count() == 0 ? "-" : Figures.brief(millis);
  }

  /** Rounded down, so that a run that missed never shows the target. */
  private static String percent(long part, long whole) {
    return whole == 0 ? "-" : 100 * part / whole + "%";
  }

  private static String aligned(List<String> cells) {
    return IntStream.range(0, cells.size())
        .mapToObj(i -> ("%" + Math.max(6, HEADINGS.get(i).length()) + "s").formatted(cells.get(i)))
        .collect(Collectors.joining("  "));
  }
}
