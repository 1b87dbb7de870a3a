package dev.baton.bench;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** The figures of one benchmark run. */
public record Report(String title, List<Row> rows) {
  /** One figure. The note may be empty. */
  public record Row(String name, double value, String unit, String note) {
    /** The median of some measurements, with their range as its note. */
    public static Row median(String name, double[] values, String unit) {
      double[] sorted = Arrays.stream(values).sorted().toArray();
      String note =
          String.format(
              Locale.ROOT,
              "median of %d, from %s to %s",
              sorted.length,
              figure(sorted[0]),
              figure(sorted[sorted.length - 1]));
      return new Row(name, sorted[sorted.length / 2], unit, note);
    }
  }

  public Report {
    rows = List.copyOf(rows);
  }

  public static Report join(List<Report> parts) {
    return new Report(
        parts.stream().map(Report::title).collect(Collectors.joining("; ")),
        parts.stream().flatMap(part -> part.rows.stream()).toList());
  }

  /** The title and one aligned line for each row, for a terminal. */
  public String table() {
    int nameWidth = rows.stream().mapToInt(row -> row.name().length()).max().orElse(0);
    int unitWidth = rows.stream().mapToInt(row -> row.unit().length()).max().orElse(0);
    String format = "  %-" + (nameWidth + 1) + "s %10s %-" + (unitWidth + 1) + "s %s";
    StringBuilder table = new StringBuilder(title).append('\n');
    for (Row row : rows) {
      String line =
          String.format(
              Locale.ROOT, format, row.name(), figure(row.value()), row.unit(), row.note());
      table.append(line.stripTrailing()).append('\n');
    }
    return table.toString();
  }

  /** A ratio needs a third decimal. */
  private static String figure(double value) {
    return String.format(Locale.ROOT, Math.abs(value) < 2 ? "%.3f" : "%,.2f", value);
  }
}
