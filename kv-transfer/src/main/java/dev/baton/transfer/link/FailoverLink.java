package dev.baton.transfer.link;

import dev.baton.transfer.Fault;
import dev.baton.transfer.Link;
import dev.baton.transfer.LinkReport;
import dev.baton.transfer.RangeList;
import dev.baton.transfer.TransferException;
import dev.baton.transfer.peer.Session;
import dev.baton.transfer.read.Prefaulter;
import dev.baton.transfer.read.Region;
import dev.baton.transfer.read.Route;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A link whose reads outlive its routes: one that a route drops starts again on the next. */
final class FailoverLink implements Link {
  /** Many chunks for each sequence that a node can be pulling at once. */
  static final int MAX_READS = 1 << 16;

  private record Pending(RangeList ranges, CompletableFuture<Void> result) {}

  private final long remoteBytes;
  private final boolean encrypted;
  private final long localBytes;
  private final Prefaulter prefaulter;
  private final @Nullable Checksums checksums;
  private final CompletableFuture<TransferException> ending;
  private final AtomicInteger unfinished = new AtomicInteger();
  private final AtomicLong bytesRead = new AtomicLong();

  /** Reads that wait for a route. */
  private final List<Pending> stranded = new ArrayList<>();

  private volatile Choice choice;

  /** Completing {@code ending} closes it. */
  FailoverLink(
      Choice first,
      Session peer,
      long localBytes,
      Prefaulter prefaulter,
      @Nullable Checksums checksums,
      CompletableFuture<TransferException> ending) {
    this.choice = first;
    this.remoteBytes = peer.greeting().bytes();
    this.encrypted = peer.lifeline().isEncrypted();
    this.localBytes = localBytes;
    this.prefaulter = prefaulter;
    this.checksums = checksums;
    this.ending = ending;
    var _ = ending.thenRun(() -> use(choice));
  }

  @Override
  public CompletableFuture<Void> read(RangeList ranges) {
    return read(ranges, false);
  }

  @Override
  public CompletableFuture<Void> readInline(RangeList ranges) {
    return read(ranges, true);
  }

  private CompletableFuture<Void> read(RangeList ranges, boolean inline) {
    Pending read = new Pending(ranges, new CompletableFuture<>());
    try {
      if (unfinished.incrementAndGet() > MAX_READS) {
        throw new TransferException(
            Fault.REFUSED, "the link already has " + MAX_READS + " unfinished reads");
      }
      ranges.checkWithin(remoteBytes, localBytes);
      if (ranges.size() == 0) {
        finish(read, null);
      } else {
        start(read, inline);
      }
    } catch (TransferException e) {
      finish(read, e);
    }
    return read.result();
  }

  @Override
  public void prepare(RangeList ranges) {
    for (int i = 0; i < ranges.size(); i++) {
      prefaulter.expect(ranges.localOffset(i), ranges.bytes(i));
    }
  }

  @Override
  public LinkReport report() {
    Choice now = choice;
    double measured = now.route().reads().meter().gbPerSecond();
    return new LinkReport(
        now.path(),
        now.route().transport(),
        measured > 0 ? measured : now.probeGbPerSecond(),
        bytesRead.get(),
        now.avoidable(),
        checksums == null ? 0 : checksums.failures(),
        encrypted);
  }

  @Override
  public boolean isOpen() {
    return !ending.isDone();
  }

  @Override
  public CompletableFuture<TransferException> ending() {
    return ending.copy();
  }

  @Override
  public void close() {
    ending.complete(new TransferException(Fault.CLOSED, "the link is closed"));
  }

  Choice choice() {
    return choice;
  }

  /** Moves to a route, leaves the last one, and starts what waited; or fails it, after the end. */
  void use(Choice next) {
    Choice last;
    List<Pending> waiting;
    synchronized (this) {
      last = choice;
      choice = isOpen() ? next : last;
      waiting = List.copyOf(stranded);
      stranded.clear();
    }
    TransferException leaving = new TransferException(Fault.CLOSED, "the link has left this path");
    last.route().reads().close(leaving);
    if (!isOpen()) {
      next.route().reads().close(leaving);
    }
    waiting.forEach(read -> start(read, false));
  }

  private void start(Pending read, boolean inline) {
    Route route;
    synchronized (this) {
      route = choice.route();
      if (isOpen() && !route.reads().isOpen()) {
        stranded.add(read);
        return;
      }
    }
    if (!isOpen()) {
      finish(read, ending.resultNow());
      return;
    }
    CompletableFuture<Void> copy =
        inline
            ? route.inline().submit(Region.MEMORY, read.ranges())
            : route.reads().submit(Region.MEMORY, read.ranges());
    var _ = copy.whenComplete((_, error) -> landed(read, error));
  }

  private void landed(Pending read, @Nullable Throwable error) {
    if (error != null) {
      start(read, false);
    } else if (checksums == null) {
      finish(read, null);
    } else {
      checksums.verify(read.ranges(), mismatch -> finish(read, mismatch));
    }
  }

  private void finish(Pending read, @Nullable TransferException failure) {
    unfinished.decrementAndGet();
    if (failure == null) {
      bytesRead.addAndGet(read.ranges().bytes());
      read.result().complete(null);
    } else {
      read.result().completeExceptionally(failure);
    }
  }
}
