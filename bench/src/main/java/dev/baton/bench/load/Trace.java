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

/** Reads a trace in Mooncake's format or in Azure's, which it tells by the first line. */
public final class Trace {
  /** Reads a file's lines in turn. It throws {@link IllegalArgumentException} with the cause. */
  interface Format {
    /** The line's request, at a time from any origin, if it has one. */
    Optional<Request> parse(String line, int number);
  }

  private record Entry(Request request, int line) {}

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
    try (LineNumberReader lines = new LineNumberReader(new FileReader(file.toFile(), UTF_8))) {
      Format format = null;
      for (String read = lines.readLine(); read != null; read = lines.readLine()) {
        String line = read.replace("\uFEFF", "").strip();
        int number = lines.getLineNumber();
        if (line.isEmpty()) {
          continue;
        }
        try {
          format = format == null ? formatOf(line) : format;
          format.parse(line, number).ifPresent(request -> earliest.add(new Entry(request, number)));
        } catch (IllegalArgumentException e) {
          throw new IOException("%s, line %d: %s".formatted(file, number, e.getMessage()), e);
        }
        if (earliest.size() > count) {
          earliest.removeLast();
        }
      }
    }
    if (earliest.isEmpty()) {
      throw new IOException(
          "%s has no requests: a trace has a JSON object on each line, or rows under the header %s"
              .formatted(file, String.join(",", AzureRows.COLUMNS)));
    }
    return new Load(earliest.stream().map(Entry::request).toList());
  }

  private static Format formatOf(String firstLine) {
    if (firstLine.contains("\0")) {
      throw new IllegalArgumentException("it is not UTF-8 text; save the file as that");
    }
    return firstLine.startsWith("{") ? new MooncakeLines() : new AzureRows();
  }
}
