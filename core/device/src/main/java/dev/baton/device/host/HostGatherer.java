package dev.baton.device.host;

import dev.baton.device.Buffer;
import dev.baton.device.Copies;
import dev.baton.device.Gatherer;
import dev.baton.device.HostBuffer;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import java.util.stream.IntStream;

/** Shares the bytes among a few threads, since one cannot keep the memory busy. */
final class HostGatherer implements Gatherer {
  private static final int MAX_THREADS = Math.min(4, Runtime.getRuntime().availableProcessors());

  /** Less is copied sooner than another thread gets a core on a busy node. */
  private static final long MIN_BYTES_PER_THREAD = 4 << 20;

  @Override
  public void gather(Buffer source, Buffer target, Copies copies) {
    MemorySegment from = ((HostBuffer) source).segment();
    MemorySegment to = ((HostBuffer) target).segment();
    long bytes = 0;
    for (int i = 0; i < copies.count(); i++) {
      // Checked ahead, so that none throws while another is still writing.
      Objects.checkFromIndexSize(copies.sourceOffset(i), copies.bytes(i), source.bytes());
      Objects.checkFromIndexSize(copies.targetOffset(i), copies.bytes(i), target.bytes());
      bytes += copies.bytes(i);
    }
    int threads = Math.clamp(bytes / MIN_BYTES_PER_THREAD, 1, MAX_THREADS);
    if (threads == 1) {
      copy(from, to, copies, 0, bytes);
      return;
    }
    long share = Math.ceilDiv(bytes, threads);
    IntStream.range(0, threads)
        .parallel()
        .forEach(thread -> copy(from, to, copies, thread * share, (thread + 1) * share));
  }

  /** Bytes [start, end) of the copies laid end to end. A prompt's blocks are often one copy. */
  private static void copy(
      MemorySegment from, MemorySegment to, Copies copies, long start, long end) {
    long before = 0;
    for (int i = 0; i < copies.count() && before < end; before += copies.bytes(i++)) {
      long skipped = Math.max(0, start - before);
      long bytes = Math.min(copies.bytes(i), end - before) - skipped;
      if (bytes > 0) {
        MemorySegment.copy(
            from, copies.sourceOffset(i) + skipped, to, copies.targetOffset(i) + skipped, bytes);
      }
    }
  }

  @Override
  public void close() {}
}
