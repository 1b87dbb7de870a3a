package dev.baton.protocol;

import java.time.Duration;

/** The times from the end of a prompt's last forward pass to the answer to its commit. */
public record HandoffTail(double lastSeconds, long count, double sumSeconds) {
  public static final HandoffTail NONE = new HandoffTail(0, 0, 0);

  public HandoffTail plus(Duration tail) {
    double seconds = tail.toNanos() / 1e9;
    return new HandoffTail(seconds, count + 1, sumSeconds + seconds);
  }
}
