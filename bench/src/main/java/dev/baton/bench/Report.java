package dev.baton.bench;

import java.util.List;
import java.util.Locale;

/** The figures of one benchmark run. */
public record Report(String title, List<Row> rows) {
  /** One figure. The note may be empty. */
  public record Row(String name, double value, String unit, String note) {}

  public Report {
    rows = List.copyOf(rows);
  }

  /** The title and one aligned line for each row, for a terminal. */
  public String table() {
    int nameWidth = rows.stream().mapToInt(row -> row.name().length()).max().orElse(0);
    int unitWidth = rows.stream().mapToInt(row -> row.unit().length()).max().orElse(0);
    String format = "  %-" + (nameWidth + 1) + "s %,10.2f %-" + (unitWidth + 1) + "s %s";
    StringBuilder table = new StringBuilder(title).append('\n');
    for (Row row : rows) {
      String line =
          String.format(Locale.ROOT, format, row.name(), row.value(), row.unit(), row.note());
      table.append(line.stripTrailing()).append('\n');
    }
    return table.toString();
  }
}
