package dev.baton.transfer.read;

import dev.baton.transfer.Fault;
import dev.baton.transfer.SignalUse;
import dev.baton.transfer.TransferException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * A device's completion signals, of which each copy in flight holds one. A transport that runs out
 * of its own fails the copy; this pool runs out first, and makes it wait. A route asks for one
 * signal at a time and waiters are served in order, so routes take turns.
 */
public final class SignalPool {
  /** UCX's default for ROCm. It has no cap for CUDA unless a user sets one. */
  private static final int USUAL_CAP = 1024;

  private static final List<String> CAPS =
      List.of(
          "UCX_ROCM_IPC_SIGPOOL_MAX_ELEMS",
          "UCX_ROCM_COPY_SIGPOOL_MAX_ELEMS",
          "UCX_CUDA_IPC_MAX_EVENTS",
          "UCX_CUDA_COPY_MAX_EVENTS");

  private static final CompletableFuture<Void> AT_ONCE = CompletableFuture.completedFuture(null);

  private record Waiter(CompletableFuture<Void> grant, long sinceNanos) {}

  private final int size;
  private final Deque<Waiter> waiters = new ArrayDeque<>();
  private int inUse;
  private int peak;
  private long waitedNanos;

  public SignalPool(int size) {
    this.size = size;
  }

  /** Leaves an eighth of the lowest cap to the transport's flushes, which take signals too. */
  public static int sizeUnderCaps(int wanted, Map<String, String> ucxOptions) {
    int size = wanted;
    for (String name : CAPS) {
      String value = ucxOptions.getOrDefault(name, Integer.toString(USUAL_CAP)).strip();
      if (value.matches("\\d{1,9}")) { // the others, inf and -1, lift the cap
        int cap = Integer.parseInt(value);
        size = Math.min(size, cap - Math.ceilDiv(cap, 8));
        if (size < 2) {
          throw new TransferException(Fault.UCX_SETTING, name + " must be at least 3");
        }
      }
    }
    return size;
  }

  /** The most that copies which wait on one peer may hold, so that a frozen one stalls no other. */
  public int share() {
    return size / 2;
  }

  /** Completes when the caller holds a signal, which it must then release. */
  public synchronized CompletableFuture<Void> acquire() {
    if (tryAcquire()) {
      return AT_ONCE;
    }
    Waiter waiter = new Waiter(new CompletableFuture<>(), System.nanoTime());
    waiters.add(waiter);
    return waiter.grant();
  }

  /** Takes a signal if one is free. None is while anybody waits. */
  public synchronized boolean tryAcquire() {
    if (inUse == size) {
      return false;
    }
    peak = Math.max(peak, ++inUse);
    return true;
  }

  public void release() {
    Waiter next;
    synchronized (this) {
      next = waiters.poll();
      if (next == null) {
        inUse--;
        return;
      }
      waitedNanos += System.nanoTime() - next.sinceNanos();
    }
    next.grant().complete(null);
  }

  /** Runs a copy that has ended when it returns. */
  public void hold(Runnable copy) {
    acquire().join();
    try {
      copy.run();
    } finally {
      release();
    }
  }

  public synchronized SignalUse use() {
    return new SignalUse(size, inUse, peak, Duration.ofNanos(waitedNanos));
  }
}
