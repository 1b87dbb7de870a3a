package dev.baton.model;

import java.time.Duration;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.slf4j.LoggerFactory;

/** Logs how far a load has come, every few seconds. A quick load logs nothing. Thread-safe. */
public final class LoadProgress {
  static final Duration INTERVAL = Duration.ofSeconds(3);

  private final long totalBytes;
  private final LongSupplier nanos;
  private final Consumer<String> log;
  private final long startNanos;
  private long shownNanos;
  private long doneBytes;

  public LoadProgress(long totalBytes) {
    this(totalBytes, System::nanoTime, LoggerFactory.getLogger(LoadProgress.class)::info);
  }

  LoadProgress(long totalBytes, LongSupplier nanos, Consumer<String> log) {
    this.totalBytes = totalBytes;
    this.nanos = nanos;
    this.log = log;
    startNanos = nanos.getAsLong();
    shownNanos = startNanos;
  }

  public synchronized void add(long bytes) {
    doneBytes += bytes;
    long now = nanos.getAsLong();
    boolean isLastOfSeveral = doneBytes == totalBytes && shownNanos != startNanos;
    if (isLastOfSeveral || now - shownNanos >= INTERVAL.toNanos()) {
      shownNanos = now;
      log.accept(
          String.format(
              Locale.ROOT,
              "Loading weights: %d%% (%,d of %,d MB) at %,.0f MB/s",
              100 * doneBytes / totalBytes,
              doneBytes / 1_000_000,
              totalBytes / 1_000_000,
              1e3 * doneBytes / (now - startNanos)));
    }
  }
}
