package dev.baton.cli.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.bench.serve.Comparison;
import dev.baton.bench.serve.Measurement;
import dev.baton.bench.serve.ServeBench;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Says how a benchmark goes, and keeps its JSON and its page up to date. */
record ResultFiles(@Nullable Path json, PrintWriter progress) implements ServeBench.Listener {
  private static final String JSON = ".json";

  ResultFiles {
    if (json != null && !json.toString().endsWith(JSON)) {
      throw new IllegalArgumentException("--result-filename must end in " + JSON);
    }
  }

  static String stem(Path json) {
    String name = String.valueOf(json.getFileName());
    return name.substring(0, name.length() - JSON.length());
  }

  static Path pageBeside(Path json) {
    return json.resolveSibling(stem(json) + ".html");
  }

  /** Unlike those of {@link Files}, its errors say why. */
  static void write(Path file, String text) throws IOException {
    try (OutputStream out = new FileOutputStream(file.toFile())) {
      out.write(text.getBytes(UTF_8));
    }
  }

  @Override
  public void say(String line) {
    progress.println(line);
  }

  @Override
  public void measured(Measurement soFar) {
    if (json == null) {
      return;
    }
    try {
      write(json, soFar.json());
      write(pageBeside(json), new Comparison(List.of(soFar)).html());
    } catch (IOException e) {
      throw new UncheckedIOException("cannot write " + e.getMessage(), e);
    }
  }
}
