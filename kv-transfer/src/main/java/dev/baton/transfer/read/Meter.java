package dev.baton.transfer.read;

import java.time.Duration;

/** Counts a route's bytes and the time during which any read was unfinished. */
public final class Meter {
  /** After so long with no read it starts afresh, so that one slow spell is not held for ever. */
  private static final Duration MEMORY = Duration.ofSeconds(30);

  private boolean outdated;
  private int unfinished;
  private long sinceNanos;
  private long busyNanos;
  private long bytes;

  Meter() {}

  synchronized void began(long nowNanos) {
    if (unfinished++ == 0) {
      outdated = nowNanos - sinceNanos > MEMORY.toNanos();
      sinceNanos = nowNanos;
    }
  }

  synchronized void ended(long nowNanos, long bytesRead) {
    if (outdated && bytesRead > 0) {
      outdated = false;
      reset();
    }
    unfinished--;
    busyNanos += nowNanos - sinceNanos;
    sinceNanos = nowNanos;
    bytes += bytesRead;
  }

  /** Forgets the reads that have ended. */
  public synchronized void reset() {
    busyNanos = 0;
    bytes = 0;
  }

  /** 0 until a read has succeeded. */
  public synchronized double gbPerSecond() {
    return busyNanos == 0 ? 0 : (double) bytes / busyNanos;
  }
}
