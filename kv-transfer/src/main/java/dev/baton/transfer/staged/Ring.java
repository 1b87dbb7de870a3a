package dev.baton.transfer.staged;

import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** A fixed number of slots that all of a process's links share. Waiters are served in order. */
final class Ring {
  /**
   * One use of a slot.
   *
   * @param offset within the ring region
   * @param epoch new for each use, so that a credit for an earlier one can be told apart
   */
  record Slot(long offset, long epoch, MemorySegment bytes) {}

  private final MemorySegment region;
  private final int slotBytes;
  private final Semaphore vacancies;

  /** The slot that was freed last is taken first, while it is still in the processor's cache. */
  private final Deque<Long> free = new ArrayDeque<>();

  private long epochs;

  Ring(MemorySegment region, int firstSlot, int slots, int slotBytes) {
    this.region = region;
    this.slotBytes = slotBytes;
    vacancies = new Semaphore(slots, true);
    for (long slot = firstSlot; slot < firstSlot + slots; slot++) {
      free.add(slot * slotBytes);
    }
  }

  int slotBytes() {
    return slotBytes;
  }

  /** Waits for a slot. A holder that stalls loses its slots with its lifeline. */
  Slot take() {
    vacancies.acquireUninterruptibly();
    return next();
  }

  /** A slot if one is free and nobody waits for it. */
  @Nullable Slot poll() {
    return !vacancies.hasQueuedThreads() && vacancies.tryAcquire() ? next() : null;
  }

  void release(Slot slot) {
    synchronized (this) {
      free.push(slot.offset());
    }
    vacancies.release();
  }

  private synchronized Slot next() {
    long offset = free.pop();
    return new Slot(offset, ++epochs, region.asSlice(offset, slotBytes));
  }
}
