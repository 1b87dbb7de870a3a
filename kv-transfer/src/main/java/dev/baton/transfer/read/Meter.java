package dev.baton.transfer.read;

/** Counts a route's bytes and the time during which any read was unfinished. */
public final class Meter {
  private int unfinished;
  private long sinceNanos;
  private long busyNanos;
  private long bytes;

  Meter() {}

  synchronized void began(long nowNanos) {
    if (unfinished++ == 0) {
      sinceNanos = nowNanos;
    }
  }

  synchronized void ended(long nowNanos, long bytesRead) {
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
