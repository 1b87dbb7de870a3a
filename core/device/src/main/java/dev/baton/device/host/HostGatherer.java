package dev.baton.device.host;

import dev.baton.device.Buffer;
import dev.baton.device.Copies;
import dev.baton.device.Gatherer;
import dev.baton.device.HostBuffer;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import java.util.stream.IntStream;

/** Shares the copies among a few threads, since one cannot keep the memory busy with short ones. */
final class HostGatherer implements Gatherer {
  private static final int MAX_THREADS = Math.min(4, Runtime.getRuntime().availableProcessors());

  /** Less is copied sooner than another thread wakes. */
  private static final long MIN_BYTES_PER_THREAD = 1 << 20;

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
    int share = Math.ceilDiv(copies.count(), threads);
    IntStream.range(0, threads)
        .parallel()
        .forEach(thread -> {
          for (int i = thread * share; i < Math.min(copies.count(), (thread + 1) * share); i++) {
            MemorySegment.copy(
                from, copies.sourceOffset(i), to, copies.targetOffset(i), copies.bytes(i));
          }
        });
  }

  @Override
  public void close() {}
}
