package dev.baton.router;

import dev.baton.protocol.BlockHash;
import dev.baton.protocol.CacheEvent;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import reactor.core.publisher.Flux;
import reactor.core.publisher.FluxSink;

/** A fake node's cached blocks, and the streams that tell of them. */
final class FakeCache {
  private static final class Reader {
    private final String nodeId;
    private final FluxSink<CacheEvent> sink;
    private long sequence;

    Reader(String nodeId, FluxSink<CacheEvent> sink) {
      this.nodeId = nodeId;
      this.sink = sink;
    }

    void send(List<BlockHash> stored, List<BlockHash> removed) {
      sink.next(new CacheEvent(nodeId, sequence++, stored, removed, true));
    }
  }

  private final Set<BlockHash> blocks = new HashSet<>();
  private final List<Reader> readers = new CopyOnWriteArrayList<>();

  Flux<CacheEvent> subscribe(String nodeId) {
    return Flux.create(sink -> add(new Reader(nodeId, sink)));
  }

  private synchronized void add(Reader reader) {
    readers.add(reader);
    reader.sink.onDispose(() -> readers.remove(reader));
    reader.send(List.copyOf(blocks), List.of());
  }

  boolean isUnread() {
    return readers.isEmpty();
  }

  synchronized void store(int[] tokens) {
    List<BlockHash> added = add(tokens);
    readers.forEach(reader -> reader.send(added, List.of()));
  }

  /** The event that tells of it is lost, and the next one shows the gap. */
  synchronized void storeAcrossAGap(int[] tokens) {
    add(tokens);
    readers.forEach(reader -> reader.sequence++);
    readers.forEach(reader -> reader.send(List.of(), List.of()));
  }

  /** As when a reader has fallen behind. */
  synchronized void storeAndCutReaders(int[] tokens) {
    add(tokens);
    readers.forEach(reader -> reader.sink.complete());
  }

  synchronized void clear() {
    List<BlockHash> removed = List.copyOf(blocks);
    blocks.clear();
    readers.forEach(reader -> reader.send(List.of(), removed));
  }

  private List<BlockHash> add(int[] tokens) {
    List<BlockHash> hashes = BlockHash.chain(tokens, FakeNode.BLOCK_SIZE);
    blocks.addAll(hashes);
    return hashes;
  }
}
