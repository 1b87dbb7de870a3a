package dev.baton.handoff;

import dev.baton.transfer.Link;
import dev.baton.transfer.LinkReport;
import dev.baton.transfer.Range;
import dev.baton.transfer.Transfer;
import dev.baton.transfer.TransferException;
import dev.baton.transfer.TransferPath;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;

/** Reads that copy whatever the peer's memory holds at the moment when a test lets them run. */
final class HeldTransfer implements Transfer, Link {
  private record Read(List<Range> ranges, CompletableFuture<Void> done) {}

  boolean held;
  long bytes;
  private final MemorySegment remote;
  private final MemorySegment local;
  private final Queue<Read> reads = new ArrayDeque<>();
  private boolean open;

  HeldTransfer(MemorySegment remote, MemorySegment local) {
    this.remote = remote;
    this.local = local;
  }

  int readsInFlight() {
    return reads.size();
  }

  boolean step() {
    if (held || reads.isEmpty()) {
      return false;
    }
    Read read = reads.remove();
    read.ranges().forEach(range -> copy(range, range.bytes()));
    read.done().complete(null);
    return true;
  }

  /** Copies this part of the bytes in flight, and then fails every read. */
  void cutAfter(double part) {
    List<Range> ranges = reads.stream().flatMap(read -> read.ranges().stream()).toList();
    long left = (long) (part * ranges.stream().mapToLong(Range::bytes).sum());
    for (Range range : ranges) {
      long count = Math.min(left, range.bytes());
      copy(range, count);
      left -= count;
    }
    close();
    while (!reads.isEmpty()) {
      reads.remove().done().completeExceptionally(new TransferException("cut"));
    }
  }

  private void copy(Range range, long count) {
    MemorySegment.copy(remote, range.remoteOffset(), local, range.localOffset(), count);
    bytes += count;
  }

  @Override
  public String card() {
    return "card";
  }

  @Override
  public CompletableFuture<Link> connect(String peerCard) {
    open = true;
    return CompletableFuture.completedFuture(this);
  }

  @Override
  public CompletableFuture<Void> read(List<Range> ranges) {
    Read read = new Read(ranges, new CompletableFuture<>());
    reads.add(read);
    return read.done();
  }

  @Override
  public LinkReport report() {
    return new LinkReport(TransferPath.DIRECT, "test", 0, bytes, null);
  }

  @Override
  public boolean isOpen() {
    return open;
  }

  @Override
  public void close() {
    open = false;
  }
}
