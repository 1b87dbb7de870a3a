package dev.baton.bench.load;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Azure's format: a table of times and lengths, whose prompts share nothing. */
final class AzureRows implements Trace.Format {
  static final List<String> COLUMNS = List.of("TIMESTAMP", "ContextTokens", "GeneratedTokens");

  /** In UTC, unless it says otherwise. */
  private static final DateTimeFormatter TIME =
      new DateTimeFormatterBuilder()
          .append(DateTimeFormatter.ISO_LOCAL_DATE_TIME)
          .appendPattern("[XXX]")
          .parseDefaulting(ChronoField.OFFSET_SECONDS, ZoneOffset.UTC.getTotalSeconds())
          .toFormatter(Locale.ROOT);

  /** 374, 374.0 or 3.74E+02, but not 1.000, which is a thousand in half of the world. */
  private static final Pattern COUNT =
      Pattern.compile("\\+?\\d{1,9}(?:[.,]0{1,2}|[.,]0{4,20}|(?:[.,]\\d{1,20})?[eE]\\+?\\d{1,2})?");

  private record Header(char separator, int width, List<Integer> columns, String timeName) {}

  private final Header header;

  private AzureRows(Header header) {
    this.header = header;
  }

  /** Empty unless the line is the header. */
  static Optional<AzureRows> under(String line) {
    return Stream.of(',', ';', '\t')
        .flatMap(mark -> header(line, mark).stream())
        .findAny()
        .map(AzureRows::new);
  }

  /** The header may come again, where files were joined. */
  @Override
  public Optional<Request> parse(String line, int number) {
    List<String> cells = cells(line, header.separator());
    if (cells.stream().allMatch(String::isEmpty)) {
      return Optional.empty();
    }
    if (cells.size() <= Collections.max(header.columns())
        || cells.stream().skip(header.width()).anyMatch(cell -> !cell.isEmpty())) {
      throw new IllegalArgumentException(
          "it has %d cells, and the header has %d".formatted(cells.size(), header.width()));
    }
    List<String> row = header.columns().stream().map(cells::get).toList();
    if (row.getFirst().equalsIgnoreCase(header.timeName())) {
      return Optional.empty();
    }
    Request.Span prompt = new Request.Span(number, count(row, 1));
    return Optional.of(new Request(time(row.getFirst()), List.of(prompt), count(row, 2)));
  }

  private static Optional<Header> header(String line, char separator) {
    List<String> cells = cells(line, separator);
    List<String> names = cells.stream().map(AzureRows::letters).toList();
    List<Integer> columns = COLUMNS.stream().map(name -> names.indexOf(letters(name))).toList();
    return columns.contains(-1)
        ? Optional.empty()
        : Optional.of(new Header(separator, names.size(), columns, cells.get(columns.getFirst())));
  }

  private static String letters(String name) {
    return name.toLowerCase(Locale.ROOT).replaceAll("[^a-z]", "");
  }

  private static List<String> cells(String line, char separator) {
    List<String> cells = new ArrayList<>();
    boolean quoted = false;
    for (int start = 0, at = 0; at <= line.length(); at++) {
      if (at == line.length() || (line.charAt(at) == separator && !quoted)) {
        cells.add(line.substring(start, at).replace('"', ' ').replace('\u00A0', ' ').strip());
        start = at + 1;
      } else if (line.charAt(at) == '"') {
        quoted = !quoted;
      }
    }
    return cells;
  }

  private static Duration time(String cell) {
    try {
      return Duration.between(
          Instant.EPOCH,
          OffsetDateTime.parse(cell.replace(' ', 'T').replace('/', '-').replace(',', '.'), TIME));
    } catch (DateTimeParseException e) {
      throw new IllegalArgumentException(
          "TIMESTAMP must look like 2023-11-16 18:15:46.68, not '%s'".formatted(cell), e);
    }
  }

  /** No prompt is empty, and an empty answer still takes one token, which ends it. */
  private static int count(List<String> row, int column) {
    String cell = row.get(column);
    try {
      if (COUNT.matcher(cell).matches()) {
        return Math.max(1, new BigDecimal(cell.replace(',', '.')).intValueExact());
      }
    } catch (ArithmeticException _) {
      // It has a fraction, or is too large.
    }
    throw new IllegalArgumentException(
        "%s must be a whole number in plain digits, not '%s'".formatted(COLUMNS.get(column), cell));
  }
}
