package dev.baton.bench.sim.node;

import dev.baton.bench.sim.world.Weather;
import dev.baton.transfer.Fault;
import dev.baton.transfer.Link;
import dev.baton.transfer.LinkReport;
import dev.baton.transfer.RangeList;
import dev.baton.transfer.TransferException;
import dev.baton.transfer.TransferPath;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;

/**
 * Reads of one peer's pool, one at a time at the link's rate. A read spoils its destination when it
 * begins, and copies whatever the peer holds when it lands, whether or not the peer is alive.
 */
final class SimLink implements Link {
  /** Stands for a block of which only some bytes have come. */
  private static final long TORN = -1;

  private record Read(RangeList ranges, CompletableFuture<Void> done) {}

  private final SimNode reader;
  private final SimNode owner;
  private final Weather weather;
  private final Seams seams;
  private final double gbPerSecond;
  private final CompletableFuture<TransferException> ending = new CompletableFuture<>();

  /** The first has begun. */
  private final Queue<Read> reads = new ArrayDeque<>();

  private long bytes;

  SimLink(SimNode reader, SimNode owner, World world) {
    this.reader = reader;
    this.owner = owner;
    weather = world.weather();
    seams = world.tuning().seams();
    gbPerSecond = world.fleet().costs().gbPerSecond(owner.slot().index(), reader.slot().index());
  }

  @Override
  public CompletableFuture<Void> read(RangeList ranges) {
    if (!isOpen()) {
      return CompletableFuture.failedFuture(ending.resultNow());
    }
    Read read = new Read(ranges, new CompletableFuture<>());
    reads.add(read);
    if (reads.size() == 1) {
      begin(read);
    }
    return seams.read(reader.host(), read.done());
  }

  /** The read that has begun still writes once more, a little later, and only then fails. */
  void end(Fault fault, String reason) {
    if (ending.complete(new TransferException(fault, reason)) && !reads.isEmpty()) {
      reader.host().after(weather.messageNanos(owner.host(), reader.host()), this::stop);
    }
  }

  private void begin(Read read) {
    copy(read.ranges(), 0);
    long nanos = (long) (read.ranges().bytes() / gbPerSecond);
    nanos += weather.readDelayNanos(reader.host(), owner.host());
    if (weather.breaksRead(reader.host(), owner.host())) {
      reader.host().after(nanos / 2, () -> end(Fault.PATH_FAILED, "the path broke"));
    } else {
      reader.host().after(nanos, this::land);
    }
  }

  private void land() {
    if (isOpen()) {
      Read read = reads.remove();
      copy(read.ranges(), read.ranges().bytes());
      bytes += read.ranges().bytes();
      if (!reads.isEmpty()) {
        begin(reads.element());
      }
      read.done().complete(null);
    }
  }

  private void stop() {
    RangeList begun = reads.element().ranges();
    copy(begun, begun.bytes() / 2);
    while (!reads.isEmpty()) {
      reads.remove().done().completeExceptionally(ending.resultNow());
    }
  }

  /** Copies the blocks that lie within the first {@code whole} bytes, and tears the rest. */
  private void copy(RangeList ranges, long whole) {
    DigestModel target = reader.model();
    for (int i = 0; i < ranges.size(); i++) {
      int from = target.cellAt(ranges.remoteOffset(i));
      int to = target.cellAt(ranges.localOffset(i));
      for (long at = 0; at < ranges.bytes(i); from++, to++) {
        at += target.bytesOf(to);
        boolean arrived = ranges.bytesBefore(i) + at <= whole;
        target.write(to, arrived ? owner.model().read(from) : TORN);
      }
    }
  }

  @Override
  public LinkReport report() {
    return new LinkReport(TransferPath.DIRECT, "simulated", gbPerSecond, bytes, List.of(), 0);
  }

  @Override
  public boolean isOpen() {
    return !ending.isDone();
  }

  @Override
  public CompletableFuture<TransferException> ending() {
    return ending;
  }

  @Override
  public void close() {
    end(Fault.CLOSED, "the link is closed");
  }
}
