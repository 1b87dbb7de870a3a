package dev.baton.transfer.link;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.baton.device.Buffer;
import dev.baton.device.Device;
import dev.baton.device.DeviceKind;
import dev.baton.device.Stream;
import dev.baton.transfer.Fault;
import dev.baton.transfer.Range;
import dev.baton.transfer.RangeList;
import dev.baton.transfer.TransferException;
import dev.baton.transfer.peer.Greeting;
import dev.baton.transfer.read.ReadQueue;
import dev.baton.transfer.read.Region;
import dev.baton.transfer.read.Regions;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.SplittableRandom;

/**
 * A buffer beside the memory, all of which may be in use. It holds a block of known bytes for peers
 * to read, room for theirs to land, one at a time, and the scratch space of {@link Regions}.
 */
public final class Probe implements AutoCloseable {
  private static final int MAX_BYTES = 64 << 20;

  /** A GPU shares its memory with other processes in pages of this size. */
  private static final long PAGE_BYTES = 2 << 20;

  /** Enough for the JIT's first tier. A slow path gains nothing from it, and stops at the time. */
  private static final int WARM_UP_READS = 400;

  private static final Duration WARM_UP = Duration.ofMillis(100);

  private final long landing;
  private final Buffer buffer;
  private final Greeting.Pattern own;

  public Probe(Device device, long blockBytes) {
    own =
        new Greeting.Pattern(
            new SplittableRandom().nextLong(), (int) Math.min(blockBytes, MAX_BYTES));
    landing = Math.ceilDiv(own.bytes(), PAGE_BYTES) * PAGE_BYTES;
    buffer = device.allocate(2 * landing + Regions.SCRATCH_BYTES);
    try (Arena arena = Arena.ofConfined();
        Stream stream = device.newStream()) {
      stream.upload(content(own.seed(), own.bytes(), arena), buffer, 0);
      stream.synchronize();
    }
  }

  public Buffer buffer() {
    return buffer;
  }

  public Greeting.Pattern description() {
    return own;
  }

  /**
   * Reads the peer's block at least twice, and returns the last read's rate in GB/s.
   *
   * @throws TransferException unless the right bytes arrive
   */
  synchronized double verify(ReadQueue reads, Greeting.Pattern peer) {
    int bytes = (int) Math.min(landing, peer.bytes());
    RangeList block = RangeList.of(new Range(0, landing, bytes));
    try (Arena arena = Arena.ofConfined();
        Stream stream = buffer.device().newStream()) {
      MemorySegment landed = arena.allocate(bytes);
      stream.upload(landed, buffer, landing);
      stream.synchronize();
      reads.readNow(Region.PROBE, block);
      if (buffer.device().kind() != DeviceKind.CPU) {
        warmUp(reads, block);
      }
      reads.meter().reset();
      reads.readNow(Region.PROBE, block);
      double gbPerSecond = reads.meter().gbPerSecond();
      reads.meter().reset();

      stream.download(buffer, landing, landed);
      stream.synchronize();
      long wrong = landed.mismatch(content(peer.seed(), bytes, arena));
      if (wrong >= 0) {
        throw new TransferException(
            Fault.WRONG_BYTES,
            "a probe's bytes were wrong from offset %s; check the driver, and the host's IOMMU and ACS settings"
                .formatted(wrong));
      }
      return gbPerSecond;
    }
  }

  @Override
  public void close() {
    buffer.close();
  }

  /** A GPU copies hundreds of megabytes in the time that the interpreter takes to post them. */
  private static void warmUp(ReadQueue reads, RangeList block) {
    long end = System.nanoTime() + WARM_UP.toNanos();
    for (int i = 0; i < WARM_UP_READS && end - System.nanoTime() > 0; i++) {
      reads.readNow(Region.PROBE, block);
    }
  }

  private static MemorySegment content(long seed, int bytes, Arena arena) {
    int words = Math.ceilDiv(bytes, Long.BYTES);
    MemorySegment content = arena.allocate(JAVA_LONG, words);
    for (int i = 0; i < words; i++) {
      content.setAtIndex(JAVA_LONG, i, (seed + i) * 0x9E3779B97F4A7C15L);
    }
    return content.asSlice(0, bytes);
  }
}
