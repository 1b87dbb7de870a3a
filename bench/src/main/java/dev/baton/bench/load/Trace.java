package dev.baton.bench.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileReader;
import java.io.IOException;
import java.io.LineNumberReader;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.regex.Pattern;

/**
 * Reads a trace in Mooncake's format or in Azure's, which it tells by the first line that fits one.
 */
public final class Trace {
  /** Reads a file's lines in turn. It throws {@link IllegalArgumentException} with the cause. */
  interface Format {
    /** The line's request, at a time from any origin, if it has one. */
    Optional<Request> parse(String line, int number);
  }

  private record Entry(Request request, int line) {}

  private static final String EXPECTED =
      "a trace has a JSON object on each line, or rows under the header "
          + String.join(",", AzureRows.COLUMNS);

  private static final Pattern COMMENT = Pattern.compile("\\s*(#|//)");

  private Trace() {}

  public static Load read(Path file) throws IOException {
    return read(file, Integer.MAX_VALUE);
  }

  /** The earliest {@code count} requests. No more are held, since a trace may take gigabytes. */
  public static Load read(Path file, int count) throws IOException {
    NavigableSet<Entry> earliest =
        new TreeSet<>(
            Comparator.comparing((Entry entry) -> entry.request().at())
                .thenComparingInt(Entry::line));
    Format format = null;
    int firstTitle = 0;
    try (LineNumberReader lines = new LineNumberReader(new FileReader(file.toFile(), UTF_8))) {
      for (String read = lines.readLine(); read != null; read = lines.readLine()) {
        String line = read.replace("\uFEFF", "");
        int number = lines.getLineNumber();
        if (line.isBlank()) {
          continue;
        }
        if (format == null) {
          if (line.contains("\0")) {
            throw refusal(
                file, number, "it is not UTF-8 text; unpack the file, or save it as that");
          }
          format = formatOf(line).orElse(null);
          if (format == null) {
            firstTitle = firstTitle > 0 || isComment(line) ? firstTitle : number;
            continue;
          }
          // Above JSON lines it is more likely a damaged request than a title.
          if (firstTitle > 0 && format instanceof MooncakeLines) {
            throw refusal(file, firstTitle, EXPECTED);
          }
        }
        try {
          format.parse(line, number).ifPresent(request -> earliest.add(new Entry(request, number)));
        } catch (IllegalArgumentException e) {
          if (!isComment(line)) {
            throw refusal(file, number, String.valueOf(e.getMessage()));
          }
        }
        if (earliest.size() > count) {
          earliest.removeLast();
        }
      }
    }
    if (format == null && firstTitle > 0) {
      throw refusal(file, firstTitle, EXPECTED);
    }
    if (earliest.isEmpty()) {
      throw new IOException("%s has no requests: %s".formatted(file, EXPECTED));
    }
    return new Load(earliest.stream().map(Entry::request).toList());
  }

  private static Optional<? extends Format> formatOf(String line) {
    return line.strip().startsWith("{") ? Optional.of(new MooncakeLines()) : AzureRows.under(line);
  }

  private static boolean isComment(String line) {
    return COMMENT.matcher(line).lookingAt();
  }

  private static IOException refusal(Path file, int line, String cause) {
    return new IOException("%s, line %d: %s".formatted(file, line, cause));
  }
}
