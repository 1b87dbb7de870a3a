package dev.baton.device.kernel;

import static java.lang.foreign.ValueLayout.JAVA_INT;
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

/** Sends the copies to the GPU as a table, and has gather.cu do them all at once. */
public final class KernelGatherer implements Gatherer {
  private static final int THREADS = 256;
  private static final int TILE_BYTES = 32 << 10;

  private static final int MAX_ENTRIES = 16_384;

  /** A long table's first entries go ahead, and keep the GPU busy while the rest are sent. */
  private static final int HEAD_ENTRIES = 3072;

  private final HostBuffer outOfBounds;

  private final Launcher head;
  private final Launcher rest;

  /** {@code kernel} is the {@code gather} of {@link #source}. */
  public KernelGatherer(Gpu gpu, Kernel kernel) {
    outOfBounds = gpu.allocateStaging(Integer.BYTES);
    head = new Launcher(gpu, kernel, outOfBounds, HEAD_ENTRIES);
    rest = new Launcher(gpu, kernel, outOfBounds, MAX_ENTRIES - HEAD_ENTRIES);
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
    outOfBounds.segment().set(JAVA_INT, 0, 0);
    for (int first = 0; first < copies.count(); first += MAX_ENTRIES) {
      int count = Math.min(MAX_ENTRIES, copies.count() - first);
      try {
        head.launch(source, target, copies, first, Math.min(count, HEAD_ENTRIES));
        if (count > HEAD_ENTRIES) {
          rest.launch(source, target, copies, first + HEAD_ENTRIES, count - HEAD_ENTRIES);
        }

      } finally {
        head.stream().synchronize();
        if (count > HEAD_ENTRIES) {
          rest.stream().synchronize();
        }
      }
    }
    if (outOfBounds.segment().get(JAVA_INT, 0) != 0) {
      throw new IndexOutOfBoundsException("a copy lies outside its buffer");
    }
  }

  @Override
  public void close() {
    try (outOfBounds;
        head) {
      rest.close();
    }
  }

  /** A table on both sides of the bus, and a stream of its own. */
  private record Launcher(
      Kernel kernel, HostBuffer outOfBounds, HostBuffer staging, Buffer table, Stream stream)
      implements AutoCloseable {
    Launcher(Gpu gpu, Kernel kernel, HostBuffer outOfBounds, int entries) {
      this(
          kernel,
          outOfBounds,
          gpu.allocateStaging(tableBytes(entries)),
          gpu.allocate(tableBytes(entries)),
          gpu.newStream());
    }

    void launch(Buffer source, Buffer target, Copies copies, int first, int count) {
      MemorySegment entries = staging.segment().asSlice(0, tableBytes(count));
      copies.writeTable(first, count, entries);
      long bytes =
          entries.getAtIndex(JAVA_LONG, 3L * count) - entries.getAtIndex(JAVA_LONG, 2L * count);
      stream.upload(entries, table, 0);
      Grid grid = new Grid(Math.toIntExact(Math.ceilDiv(bytes, TILE_BYTES)), 1, THREADS);
      kernel.launch(
          stream,
          grid,
          table.address(),
          count,
          source.address(),
          source.bytes(),
          target.address(),
          target.bytes(),
          outOfBounds.address());
    }

    @Override
    public void close() {
      try (staging;
          table) {
        stream.close();
      }
    }

    private static long tableBytes(int count) {
      return (3L * count + 1) * Long.BYTES;
    }
  }
}
