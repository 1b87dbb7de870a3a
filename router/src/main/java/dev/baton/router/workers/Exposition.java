package dev.baton.router.workers;

import dev.baton.routing.PoolKind;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToDoubleFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The samples of one engine in Prometheus' text format, by their names without its prefix. */
final class Exposition {
  private static final Pattern SAMPLE =
      Pattern.compile("([\\w:]+)\\s*(\\{.*})?\\s+(\\S+)(?:\\s+-?\\d+)?\\s*");
  private static final String STARTED = "process_start_time_seconds";

  /** A sample's labels are kept as they were written. */
  record Sample(String labels, double value) {
    /** Empty if it has none of that name. */
    String label(String name) {
      for (String lead : List.of("{", ",", " ")) {
        int at = labels.indexOf(lead + name + "=\"");
        if (at >= 0) {
          int start = at + name.length() + 3;
          return labels.substring(start, Math.max(start, labels.indexOf('"', start)));
        }
      }
      return "";
    }
  }

  private final String prefix;
  private final String text;

  Exposition(PoolKind kind, String text) {
    this.prefix = kind + ":";
    this.text = "\n" + text;
  }

  /** Of a counter, over all its labels. */
  double sum(String name) {
    return samples(prefix + name).stream().mapToDouble(Sample::value).sum();
  }

  /**
   * One value for each data-parallel replica. Its ranks repeat it, and its priorities divide it.
   */
  DoubleSummaryStatistics gauge(String name) {
    return gauge(name, Sample::value);
  }

  DoubleSummaryStatistics gauge(String name, ToDoubleFunction<Sample> reading) {
    Map<String, Double> replicas = new HashMap<>();
    for (Sample sample : samples(prefix + name)) {
      replicas.merge(
          sample.label("engine") + sample.label("dp_rank"),
          reading.applyAsDouble(sample),
          Math::max);
    }
    return replicas.values().stream().mapToDouble(value -> value).summaryStatistics();
  }

  /** When the worker's process began, or 0 if it does not say. */
  long started() {
    return samples(STARTED).stream().mapToLong(sample -> (long) sample.value()).findAny().orElse(0);
  }

  /** 0 for anything that is not a finite, positive number. */
  static double number(String text) {
    try {
      double value = Double.parseDouble(text);
      return Double.isFinite(value) ? Math.max(0, value) : 0;
    } catch (NumberFormatException e) {
      return 0;
    }
  }

  /** A search for each name that is wanted passes over the thousands of lines of histograms. */
  private List<Sample> samples(String name) {
    List<Sample> found = new ArrayList<>();
    String start = "\n" + name;
    for (int at = text.indexOf(start); at >= 0; at = text.indexOf(start, at + 1)) {
      int end = text.indexOf('\n', at + 1);
      Matcher line = SAMPLE.matcher(text).region(at + 1, end < 0 ? text.length() : end);
      if (line.matches() && line.group(1).equals(name)) {
        found.add(new Sample(Objects.requireNonNullElse(line.group(2), ""), number(line.group(3))));
      }
    }
    return found;
  }
}
