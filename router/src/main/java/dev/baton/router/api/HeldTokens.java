package dev.baton.router.api;

import dev.baton.router.memory.Shares;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * Bounds what the router holds for all its clients together: answers that are being collected, and
 * streams that are not being read. Past the bound, whoever holds most is evicted. Thread-safe.
 */
final class HeldTokens {
  /** What a short token of an unstreamed answer takes. */
  private static final int HEAP_BYTES_PER_TOKEN = 120;

  private final long capacity;
  private final Set<Share> shares = new HashSet<>();
  private long total;

  HeldTokens(long capacity) {
    this.capacity = capacity;
  }

  static HeldTokens fittingTheHeap() {
    return new HeldTokens(Shares.ANSWERS / HEAP_BYTES_PER_TOKEN);
  }

  synchronized Share open() {
    Share share = new Share();
    shares.add(share);
    return share;
  }

  /** Returns who must go, and has already given up its share. */
  private synchronized Optional<Share> change(Share share, long tokens) {
    if (!shares.contains(share)) {
      return Optional.empty();
    }
    share.held += tokens;
    total += tokens;
    if (total <= capacity) {
      return Optional.empty();
    }
    // It holds at least what was just added, so one is enough.
    Share largest = Collections.max(shares, Comparator.comparingLong(each -> each.held));
    close(largest);
    return Optional.of(largest);
  }

  private synchronized void close(Share share) {
    if (shares.remove(share)) {
      total -= share.held;
    }
  }

  /** What one request holds. */
  final class Share implements AutoCloseable {
    private final CompletableFuture<Void> evicted = new CompletableFuture<>();
    private long held;

    /** A negative number gives tokens back. */
    void add(long tokens) {
      change(this, tokens).ifPresent(share -> share.evicted.complete(null));
    }

    /** Completes, on any request's thread, if this one must drop what it holds. */
    CompletableFuture<Void> evicted() {
      return evicted;
    }

    @Override
    public void close() {
      HeldTokens.this.close(this);
    }
  }
}
