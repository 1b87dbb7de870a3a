package dev.baton.engine.gpu;

import dev.baton.device.Device;
import dev.baton.device.Event;
import dev.baton.device.Stream;
import dev.baton.model.LoadProgress;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * Reads pieces of tensors into a ring of pinned slots on several threads, while the calling thread
 * copies earlier ones to the device. The host holds no more of the weights than the ring.
 */
final class UploadPipeline {
  /** Not the number of cores: a network's disk needs many reads under way, whatever the host. */
  static final int READS = 16;

  /** Those that no read fills hold the copies that are under way. */
  static final int SLOTS = READS + 4;

  private record Slot(MemorySegment memory, Event copied) {}

  private record Read(Upload piece, Slot slot, CompletableFuture<Void> done) {}

  private UploadPipeline() {}

  /** However it ends, no read or copy is under way afterwards. */
  static void run(List<Upload> uploads, Device device, Stream stream) {
    List<Upload> pieces = uploads.stream().flatMap(Upload::pieces).toList();
    if (pieces.isEmpty()) {
      return;
    }
    LoadProgress progress = new LoadProgress(pieces.stream().mapToLong(Upload::bytes).sum());
    try (Resources owned = new Resources();
        ExecutorService readers = Executors.newFixedThreadPool(READS)) {
      List<Slot> slots = slotsFor(pieces, device, stream, owned);
      owned.add(stream::synchronize);
      Deque<Read> reads = new ArrayDeque<>();
      int started = 0;
      while (started < pieces.size() || !reads.isEmpty()) {
        if (started < pieces.size() && reads.size() < READS) {
          reads.add(start(pieces.get(started), slots.get(started % SLOTS), readers));
          started++;
        } else {
          progress.add(copy(reads.remove(), stream));
        }
      }
      stream.synchronize();
    }
  }

  private static List<Slot> slotsFor(
      List<Upload> pieces, Device device, Stream stream, Resources owned) {
    long bytes = pieces.stream().mapToLong(Upload::bytes).max().orElseThrow();
    int count = Math.min(SLOTS, pieces.size());
    MemorySegment ring = owned.add(device.allocateStaging(count * bytes)).segment();
    List<Slot> slots = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      slots.add(new Slot(ring.asSlice(i * bytes, bytes), owned.add(stream.newEvent())));
    }
    return slots;
  }

  private static Read start(Upload piece, Slot ofRing, ExecutorService readers) {
    ofRing.copied().synchronize();
    Slot slot = new Slot(ofRing.memory().asSlice(0, piece.bytes()), ofRing.copied());
    return new Read(
        piece, slot, CompletableFuture.runAsync(() -> piece.read(slot.memory()), readers));
  }

  /** Waits for the read, queues its copy and returns its size. */
  private static long copy(Read read, Stream stream) {
    try {
      read.done().join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
    Slab.Span target = read.piece().target();
    stream.upload(read.slot().memory(), target.buffer(), target.offset());
    read.slot().copied().record();
    return read.piece().bytes();
  }
}
