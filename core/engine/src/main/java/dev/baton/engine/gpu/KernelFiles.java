package dev.baton.engine.gpu;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Objects;

/** Reads kernels' source from this package's resources. */
public final class KernelFiles {
  private KernelFiles() {}

  /** Joins the files, so that a compiler's messages give each one's own name and lines. */
  public static String read(String... files) {
    StringBuilder text = new StringBuilder();
    for (String file : files) {
      try (InputStream in =
          Objects.requireNonNull(KernelFiles.class.getResourceAsStream(file), file)) {
        text.append("#line 1 \"" + file + "\"\n").append(new String(in.readAllBytes(), UTF_8));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return text.toString();
  }
}
