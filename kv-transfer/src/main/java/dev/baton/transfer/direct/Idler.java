package dev.baton.transfer.direct;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.openucx.jucx.ucp.UcpWorker;

/**
 * How the worker's thread waits: it spins for a moment after any work, then naps while copies are
 * in flight, and otherwise sleeps until UCX or another thread has something for it.
 */
final class Idler {
  /** Longer than a large copy on a GPU, which waking a thread would slow by a third. */
  private static final long SPIN_NANOS = Duration.ofNanos(500_000).toNanos();

  /** A nap is this fraction of the wait so far, which bounds what it adds to a slow copy. */
  private static final int NAP_DIVISOR = 16;

  private static final long MAX_NAP_NANOS = Duration.ofMillis(10).toNanos();

  private final Thread thread = Thread.currentThread();
  private final UcpWorker worker;
  private long lastWorkNanos = System.nanoTime();
  private volatile boolean woken;
  private volatile boolean waiting;
  private boolean retired;

  Idler(UcpWorker worker) {
    this.worker = worker;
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
    if (quietNanos < SPIN_NANOS) {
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
      worker.waitForEvents();
    }
    waiting = false;
  }

  /** After this the worker is not signalled, and so can be destroyed. */
  synchronized void retire() {
    retired = true;
  }

  private synchronized void signal() {
    if (!retired) {
      worker.signal();
      LockSupport.unpark(thread);
    }
  }
}
