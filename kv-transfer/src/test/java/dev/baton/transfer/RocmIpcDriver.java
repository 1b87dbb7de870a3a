package dev.baton.transfer;

import dev.baton.transfer.direct.Driver;
import dev.baton.transfer.direct.Protocol;
import dev.baton.transfer.host.Transport;
import dev.baton.transfer.read.Region;
import dev.baton.transfer.read.Regions;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.Channel;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/**
 * What UCX does with {@code rocm_ipc}, between two transfers on the double's devices in one
 * process. Without peer error handling it emulates reads. It has 1,024 signals, and fails a copy
 * that finds none or that is touched while another device is current.
 */
final class RocmIpcDriver implements Driver {
  static final int SIGNALS = 1024;

  private final Regions regions;
  private final boolean peerErrorHandling;
  private final Runnable requireCurrent;
  private final Semaphore signalled = new Semaphore(0);
  private int inFlight;

  /** While it is set, no copy finishes. */
  volatile boolean stalled;

  final AtomicInteger copies = new AtomicInteger();
  final AtomicInteger most = new AtomicInteger();

  RocmIpcDriver(Regions regions, boolean peerErrorHandling, Runnable requireCurrent) {
    this.regions = regions;
    this.peerErrorHandling = peerErrorHandling;
    this.requireCurrent = requireCurrent;
  }

  /** The address of each region. */
  @Override
  public List<byte[]> keys() {
    return Arrays.stream(Region.values())
        .map(region ->
            ByteBuffer.allocate(Long.BYTES).putLong(regions.get(region).address()).array())
        .toList();
  }

  @Override
  public Transport.Catalogue catalogue() {
    return name ->
        Optional.of(
            List.of(
                new Transport(
                    "rocm_ipc", "rocm_ipc", new Transport.Capabilities(peerErrorHandling, true))));
  }

  @Override
  public Channel connect(List<byte[]> peerKeys, Consumer<String> onLost) {
    requireCurrent.run();
    return new Channel() {
      @Override
      public Get get(Region region, long remote, long local, long bytes, boolean probe) {
        long base =
            ByteBuffer.wrap(peerKeys.get(List.of(Region.values()).indexOf(region))).getLong();
        return start(at(base + remote, bytes), at(regions.get(region).address() + local, bytes));
      }

      @Override
      public void close() {
        requireCurrent.run();
      }
    };
  }

  @Override
  public boolean progress() {
    requireCurrent.run();
    return false;
  }

  @Override
  public void sleep() {
    signalled.acquireUninterruptibly();
  }

  @Override
  public void signal() {
    signalled.release();
  }

  @Override
  public void close() {}

  private Get start(MemorySegment source, MemorySegment target) {
    requireCurrent.run();
    if (inFlight == SIGNALS) {
      throw new TransferException(Fault.PATH_FAILED, "Input/output error");
    }
    most.accumulateAndGet(++inFlight, Math::max);
    copies.incrementAndGet();
    return new Get() {
      @Override
      public boolean isDone() {
        requireCurrent.run();
        if (stalled) {
          return false;
        }
        target.copyFrom(source);
        return true;
      }

      @Override
      public Protocol protocol() {
        return new Protocol(
            peerErrorHandling ? "zero-copy rocm_ipc/rocm_ipc" : "software emulation tcp/lo");
      }

      @Override
      public void free() {
        inFlight--;
      }
    };
  }

  private static MemorySegment at(long address, long bytes) {
    return MemorySegment.ofAddress(address).reinterpret(bytes);
  }
}
