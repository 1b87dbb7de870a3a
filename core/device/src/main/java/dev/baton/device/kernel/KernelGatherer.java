package dev.baton.device.kernel;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.device.Buffer;
import dev.baton.device.Copies;
import dev.baton.device.Gatherer;
import dev.baton.device.Gpu;
import dev.baton.device.Grid;
import dev.baton.device.HostBuffer;
import dev.baton.device.Kernel;
import dev.baton.device.Stream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.util.Objects;

/** Writes the copies into a table in pinned memory, from which gather.cu reads them. */
public final class KernelGatherer implements Gatherer {
  private static final int THREADS = 256;
  private static final int TILE_BYTES = 32 << 10;

  /** Every entry of a launch gets the tiles of its longest, so this bounds the idle ones. */
  private static final int MAX_ENTRY_BYTES = 32 * TILE_BYTES;

  private static final int ENTRY_BYTES = 32;
  private static final int MAX_ENTRIES = 16_384;

  /** These keep the GPU busy while the rest of a long table is written. */
  private static final int FIRST_LAUNCH_ENTRIES = 2048;

  private final Kernel kernel;
  private final HostBuffer table;
  private final Stream stream;

  /** Entries [0, launched) are the GPU's, and [launched, written) await a launch. */
  private int launched;

  private int written;
  private long longest;

  /** {@code kernel} is the {@code gather} of {@link #source}. */
  public KernelGatherer(Gpu gpu, Kernel kernel) {
    this.kernel = kernel;
    table = gpu.allocateStaging((long) MAX_ENTRIES * ENTRY_BYTES);
    stream = gpu.newStream();
  }

  public static String source() {
    try (InputStream in =
        Objects.requireNonNull(KernelGatherer.class.getResourceAsStream("gather.cu"))) {
      return "#define THREADS %s\n#define TILE_BYTES %s\n".formatted(THREADS, TILE_BYTES)
          + new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void gather(Buffer source, Buffer target, Copies copies) {
    try {
      for (int i = 0, count = copies.count(); i < count; i++) {
        long bytes = copies.bytes(i);
        long from =
            source.address()
                + Objects.checkFromIndexSize(copies.sourceOffset(i), bytes, source.bytes());
        long to =
            target.address()
                + Objects.checkFromIndexSize(copies.targetOffset(i), bytes, target.bytes());
        for (long done = 0; done < bytes; done += MAX_ENTRY_BYTES) {
          add(from + done, to + done, Math.min(MAX_ENTRY_BYTES, bytes - done));
        }
      }
    } finally {
      finish();
    }
  }

  @Override
  public void close() {
    try (table) {
      stream.close();
    }
  }

  private void add(long from, long to, long bytes) {
    MemorySegment entries = table.segment();
    long entry = (long) written++ * ENTRY_BYTES;
    entries.set(JAVA_LONG, entry, from);
    entries.set(JAVA_LONG, entry + 8, to);
    entries.set(JAVA_LONG, entry + 16, bytes);
    longest = Math.max(longest, bytes);
    if (written == FIRST_LAUNCH_ENTRIES) {
      launch();
    } else if (written == MAX_ENTRIES) {
      finish();
    }
  }

  private void launch() {
    if (written > launched) {
      Grid grid = new Grid((int) Math.ceilDiv(longest, TILE_BYTES), written - launched, THREADS);
      long first = table.address() + (long) launched * ENTRY_BYTES;
      launched = written;
      longest = 0;
      kernel.launch(stream, grid, first);
    }
  }

  private void finish() {
    try {
      launch();
    } finally {
      launched = 0;
      written = 0;
      stream.synchronize();
    }
  }
}
