package dev.baton.handoff;

import dev.baton.transfer.Fault;
import dev.baton.transfer.Link;
import dev.baton.transfer.LinkReport;
import dev.baton.transfer.Provider;
import dev.baton.transfer.Range;
import dev.baton.transfer.RangeList;
import dev.baton.transfer.SignalUse;
import dev.baton.transfer.Transfer;
import dev.baton.transfer.TransferException;
import dev.baton.transfer.TransferPath;
import dev.baton.transfer.TransferStatus;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** Reads that copy whatever the peer's memory holds at the moment when a test lets them run. */
final class HeldTransfer implements Transfer, Link {
  private record Read(List<Range> ranges, CompletableFuture<Void> done) {}

  boolean held;
  long bytes;
  int connects;

  /** While set, no link opens. */
  TransferException refusal;

  private final MemorySegment remote;
  private final MemorySegment local;
  private final Queue<Read> reads = new ArrayDeque<>();
  private CompletableFuture<TransferException> ending = CompletableFuture.completedFuture(null);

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
    end(Fault.PEER_GONE, "cut");
    while (!reads.isEmpty()) {
      reads.remove().done().completeExceptionally(ending.resultNow());
    }
  }

  void end(Fault fault, String reason) {
    ending.complete(new TransferException(fault, reason));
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
    connects++;
    if (refusal != null) {
      return CompletableFuture.failedFuture(refusal);
    }
    ending = new CompletableFuture<>();
    return CompletableFuture.completedFuture(this);
  }

  @Override
  public CompletableFuture<Void> read(RangeList list) {
    List<Range> ranges =
        IntStream.range(0, list.size())
            .mapToObj(i -> new Range(list.remoteOffset(i), list.localOffset(i), list.bytes(i)))
            .toList();
    Read read = new Read(ranges, new CompletableFuture<>());
    reads.add(read);
    return read.done();
  }

  @Override
  public LinkReport report() {
    return new LinkReport(TransferPath.DIRECT, "test", 0, bytes, List.of(), 0);
  }

  @Override
  public TransferStatus status() {
    return new TransferStatus(Provider.SOCKET, new SignalUse(1, 0, 0, Duration.ZERO), Map.of());
  }

  @Override
  public CompletableFuture<TransferException> ending() {
    return ending;
  }

  @Override
  public boolean isOpen() {
    return !ending.isDone();
  }

  @Override
  public void close() {
    end(Fault.CLOSED, "closed");
  }
}
