package dev.baton.device.gpu;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Two ways to wait for a GPU. Each tells whether the work was done in time. */
final class Polling {
  /** How late a napping thread may see work that ends early. */
  private static final long LONGEST_NAP_NANOS = 1_000_000;

  /** A nap may overrun by about this much, so the end of a wait is spun. */
  private static final long WAKING_NANOS = 250_000;

  private Polling() {}

  /** For work whose result is wanted at once. */
  static boolean spin(BooleanSupplier done, Duration timeout) {
    return poll(done, timeout, 0);
  }

  /**
   * For work that should outlast the timeout. Linux may queue a thread that the caller has just
   * woken on the caller's own core, where spinning would hold it and its tokens for 3 to 7 ms.
   */
  static boolean nap(BooleanSupplier done, Duration timeout) {
    return poll(done, timeout, LONGEST_NAP_NANOS);
  }

  private static boolean poll(BooleanSupplier done, Duration timeout, long longestNapNanos) {
    long deadline = System.nanoTime() + timeout.toNanos();
    while (!done.getAsBoolean()) {
      long left = deadline - System.nanoTime();
      if (left <= 0) {
        return false;
      }
      long nap = Math.min(longestNapNanos, left - WAKING_NANOS);
      if (nap > 0) {
        LockSupport.parkNanos(nap);
      } else {
        Thread.onSpinWait();
      }
    }
    return true;
  }
}
