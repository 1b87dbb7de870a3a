package dev.baton.cli.options;

import dev.baton.model.hub.Hub;
import java.util.HashMap;
import java.util.Map;

/** Prints a line for each tenth of a download, which reads well in a terminal and in a log. */
final class DownloadProgress implements Hub.Progress {
  private static final long WORTH_SHOWING_BYTES = 10_000_000;

  private final Map<String, Long> tenthsShown = new HashMap<>();

  @Override
  public synchronized void update(String file, long done, long total) {
    if (total < WORTH_SHOWING_BYTES) {
      return;
    }
    long tenths = 10 * done / total;
    if (tenths > tenthsShown.getOrDefault(file, -1L)) {
      tenthsShown.put(file, tenths);
      System.err.printf("Downloading %s: %d%% of %,d MB%n", file, 10 * tenths, total / 1_000_000);
    }
  }
}
