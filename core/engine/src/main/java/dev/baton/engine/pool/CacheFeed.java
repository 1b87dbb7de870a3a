package dev.baton.engine.pool;

import dev.baton.protocol.BlockHash;
import dev.baton.protocol.CacheEvent;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Tells subscribers what the pools' prefix indexes hold, and then the net changes at each flush.
 */
public final class CacheFeed {
  /** One stream of events. Its consumer runs on the pool's thread, and must not block. */
  public static final class Subscriber {
    private final String nodeId;
    private final Consumer<CacheEvent> events;
    private long sequence;

    public Subscriber(String nodeId, Consumer<CacheEvent> events) {
      this.nodeId = nodeId;
      this.events = events;
    }

    private void send(List<BlockHash> stored, List<BlockHash> removed, boolean whole) {
      events.accept(new CacheEvent(nodeId, sequence++, stored, removed, whole));
    }
  }

  private final List<Supplier<Stream<BlockHash>>> indexes = new ArrayList<>();
  private final Set<Subscriber> subscribers = new LinkedHashSet<>();

  /** Since the last flush. They share no hash, so the size of the pools bounds each. */
  private Set<BlockHash> stored = new LinkedHashSet<>();

  private Set<BlockHash> removed = new LinkedHashSet<>();

  /** Adds an index to the snapshots. It must report its own changes. */
  void include(Supplier<Stream<BlockHash>> index) {
    indexes.add(index);
  }

  public void subscribe(Subscriber subscriber) {
    flush();
    subscribers.add(subscriber);
    List<BlockHash> all = indexes.stream().flatMap(Supplier::get).toList();
    int pieces = Math.max(1, pieces(all));
    for (int i = 0; i < pieces; i++) {
      subscriber.send(piece(all, i), List.of(), i == pieces - 1);
    }
  }

  public void unsubscribe(Subscriber subscriber) {
    subscribers.remove(subscriber);
  }

  public void flush() {
    if (stored.isEmpty() && removed.isEmpty()) {
      return;
    }
    List<BlockHash> came = new ArrayList<>(stored);
    List<BlockHash> went = new ArrayList<>(removed);
    // To clear a set takes as long as it was ever large.
    stored = new LinkedHashSet<>();
    removed = new LinkedHashSet<>();
    for (int i = 0; i < Math.max(pieces(came), pieces(went)); i++) {
      List<BlockHash> cameNow = piece(came, i);
      List<BlockHash> wentNow = piece(went, i);
      List.copyOf(subscribers).forEach(subscriber -> subscriber.send(cameNow, wentNow, true));
    }
  }

  void stored(BlockHash hash) {
    if (!subscribers.isEmpty() && !removed.remove(hash)) {
      stored.add(hash);
    }
  }

  void removed(BlockHash hash) {
    if (!subscribers.isEmpty() && !stored.remove(hash)) {
      removed.add(hash);
    }
  }

  private static int pieces(List<BlockHash> hashes) {
    return Math.ceilDiv(hashes.size(), CacheEvent.MAX_HASHES);
  }

  private static List<BlockHash> piece(List<BlockHash> hashes, int number) {
    int from = Math.min(hashes.size(), number * CacheEvent.MAX_HASHES);
    return List.copyOf(hashes.subList(from, Math.min(hashes.size(), from + CacheEvent.MAX_HASHES)));
  }
}
