package dev.baton.transfer.read;

import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Wakes one thread. A ring that comes while it is awake ends its next wait at once. */
public final class Doorbell {
  /** Longer than a large copy on a GPU, which waking a thread would slow by a third. */
  public static final Duration SPIN = Duration.ofNanos(500_000);

  /** On one core, a spin would only hold up the threads that act on a read or post the next. */
  private static final boolean SPINS = Runtime.getRuntime().availableProcessors() > 1;

  private final Semaphore rings = new Semaphore(0);

  public void ring() {
    if (rings.availablePermits() == 0) {
      rings.release();
    }
  }

  /** Spins for a moment, since one read tends to follow another, and then sleeps. */
  public void await() {
    long end = System.nanoTime() + SPIN.toNanos();
    while (SPINS && rings.availablePermits() == 0 && end - System.nanoTime() > 0) {
      Thread.onSpinWait();
    }
    rings.acquireUninterruptibly();
  }

  public void await(Duration atMost) throws InterruptedException {
    var _ = rings.tryAcquire(atMost.toNanos(), TimeUnit.NANOSECONDS);
  }
}
