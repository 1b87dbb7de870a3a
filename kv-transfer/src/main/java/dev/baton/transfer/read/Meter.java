package dev.baton.transfer.read;

/** Counts a link's bytes and the time during which any read was unfinished. */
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

  synchronized int unfinished() {
    return unfinished;
  }

  public synchronized long bytes() {
    return bytes;
  }

  public synchronized double gbPerSecond() {
    return busyNanos == 0 ? 0 : (double) bytes / busyNanos;
  }
}
