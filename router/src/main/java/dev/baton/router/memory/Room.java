package dev.baton.router.memory;

import dev.baton.router.error.ApiException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;
import java.util.concurrent.CompletableFuture;

/**
 * A number of bytes that requests claim before they use them. The larger a claim, the more it must
 * leave free, so large claims wait for each other and never shut out a smaller one. Thread-safe.
 */
public final class Room {
  /** Each has a connection, and up to one read of it. Past this, the largest is refused. */
  static final int MAX_WAITING = 1024;

  /** Closing a claim is taken to help those that are up to this many times larger. */
  private static final int COMPARABLE = 16;

  private final long capacity;
  private final String whenFull;
  private final SequencedSet<Claim> waiting = new LinkedHashSet<>();
  private long used;

  /** {@code whenFull} is the reason that a refused client is given. */
  public Room(long capacity, String whenFull) {
    this.capacity = capacity;
    this.whenFull = whenFull;
  }

  /** A claim of no bytes yet. */
  public Claim open() {
    return new Claim();
  }

  public ApiException full() {
    return ApiException.busy(whenFull);
  }

  /** Of 64 MiB, a claim of 8 MiB leaves 5.7 MiB, and one of 64 KiB leaves 512 KiB. */
  private boolean take(Claim claim, long bytes) {
    long more = bytes - claim.held;
    if (more > 0 && capacity - used - more < Math.sqrt((double) bytes * capacity) / 4) {
      return false;
    }
    used += more;
    claim.held = bytes;
    return true;
  }

  /** The callers are told outside the lock, since they go on at once. */
  private void admitWaiting() {
    List<CompletableFuture<Void>> admitted = new ArrayList<>(0);
    synchronized (this) {
      for (Iterator<Claim> line = waiting.iterator(); line.hasNext(); ) {
        Claim next = line.next();
        if (take(next, next.wanted)) {
          line.remove();
          admitted.add(next.granted);
        }
      }
    }
    admitted.forEach(granted -> granted.complete(null));
  }

  /** So that a request which the limits admit can be served even by a heap that is small for it. */
  private long grantable(long bytes) {
    return Math.min(bytes, capacity / 8 * 5);
  }

  /** What one request holds. */
  public final class Claim implements AutoCloseable {
    private CompletableFuture<Void> granted = new CompletableFuture<>();
    private long held;
    private long wanted;
    private boolean closed;

    /**
     * Completes, on any thread, once the claim is that large. It fails if too many wait, and never
     * completes if the claim is closed first.
     */
    public CompletableFuture<Void> growTo(long bytes) {
      CompletableFuture<Void> turn = new CompletableFuture<>();
      CompletableFuture<Void> refused;
      synchronized (Room.this) {
        if (closed) {
          return turn;
        }
        wanted = Math.max(held, grantable(bytes));
        if (take(this, wanted)) {
          return CompletableFuture.completedFuture(null);
        }
        granted = turn;
        waiting.add(this);
        if (waiting.size() <= MAX_WAITING) {
          return turn;
        }
        Claim largest =
            Collections.max(waiting.reversed(), Comparator.comparingLong(each -> each.wanted));
        waiting.remove(largest);
        refused = largest.granted;
      }
      refused.completeExceptionally(full());
      return turn;
    }

    /** False, with nothing changed, if it would have to wait. */
    public boolean resize(long bytes) {
      synchronized (Room.this) {
        if (closed || !take(this, grantable(bytes))) {
          return false;
        }
      }
      admitWaiting();
      return true;
    }

    /** Stops waiting, and keeps no more than this. */
    public void settle(long bytes) {
      synchronized (Room.this) {
        waiting.remove(this);
        take(this, Math.min(held, bytes));
      }
      admitWaiting();
    }

    /** Whether another claim waits that could use these bytes. */
    public boolean holdsUpOthers() {
      synchronized (Room.this) {
        return waiting.stream().anyMatch(other -> other.wanted <= COMPARABLE * held);
      }
    }

    @Override
    public void close() {
      synchronized (Room.this) {
        closed = true;
      }
      settle(0);
    }
  }
}
