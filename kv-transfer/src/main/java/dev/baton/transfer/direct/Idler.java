package dev.baton.transfer.direct;

import dev.baton.transfer.read.Doorbell;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/**
 * How the worker's thread waits: it spins for a moment after any work, then naps while copies are
 * in flight, and otherwise sleeps until UCX or another thread has something for it.
 */
final class Idler {

  /** A nap is this fraction of the wait so far, which bounds what it adds to a slow copy. */
  private static final int NAP_DIVISOR = 16;

  private static final long MAX_NAP_NANOS = Duration.ofMillis(10).toNanos();

  private final Thread thread = Thread.currentThread();
  private final Driver driver;
  private long lastWorkNanos = System.nanoTime();
  private volatile boolean woken;
  private volatile boolean waiting;
  private boolean retired;

  Idler(Driver driver) {
    this.driver = driver;
  }

  /** Any thread may call it, after it has published the work. */
  void wake() {
    woken = true;
    if (waiting) {
      signal();
    }
  }

  void idle(boolean worked, boolean copying) {
    long now = System.nanoTime();
    if (worked) {
      lastWorkNanos = now;
      return;
    }
    long quietNanos = now - lastWorkNanos;
    if (quietNanos < Doorbell.SPIN.toNanos()) {
      Thread.onSpinWait();
      return;
    }
    // Either a waker sees that this thread waits, or this thread sees that it was woken.
    waiting = true;
    if (woken) {
      woken = false;
    } else if (copying) {
      LockSupport.parkNanos(Math.min(quietNanos / NAP_DIVISOR, MAX_NAP_NANOS));
    } else {
      driver.sleep();
    }
    waiting = false;
  }

  /** After this the driver is not signalled, and so can be destroyed. */
  synchronized void retire() {
    retired = true;
  }

  private synchronized void signal() {
    if (!retired) {
      driver.signal();
      LockSupport.unpark(thread);
    }
  }
}
