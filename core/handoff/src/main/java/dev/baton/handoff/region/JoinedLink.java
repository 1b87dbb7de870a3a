package dev.baton.handoff.region;

import dev.baton.transfer.Fault;
import dev.baton.transfer.Link;
import dev.baton.transfer.LinkReport;
import dev.baton.transfer.RangeList;
import dev.baton.transfer.TransferException;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** One link for each pair of regions that overlap, as one. When any ends, all do. */
final class JoinedLink implements Link {
  record Lane(Overlap overlap, Link link) {}

  private interface Reader {
    CompletableFuture<Void> read(Link link, RangeList ranges);
  }

  private final List<Lane> lanes;
  private final long rowBytes;
  private final CompletableFuture<TransferException> ending = new CompletableFuture<>();

  private JoinedLink(List<Lane> lanes) {
    this.lanes = lanes;
    rowBytes = lanes.stream().mapToLong(lane -> lane.overlap.bytes()).sum();
  }

  static Link of(List<Lane> lanes) {
    if (lanes.size() == 1) {
      return lanes.getFirst().link;
    }
    JoinedLink joined = new JoinedLink(lanes);
    for (Lane lane : lanes) {
      var _ = lane.link.ending().thenAccept(joined.ending::complete);
    }
    var _ = joined.ending.thenRun(joined::close);
    return joined;
  }

  @Override
  public CompletableFuture<Void> read(RangeList blocks) {
    return readLanes(blocks, Link::read);
  }

  @Override
  public CompletableFuture<Void> readInline(RangeList blocks) {
    return readLanes(blocks, Link::readInline);
  }

  /** Even if one lane fails, it completes only when the others have stopped too. */
  private CompletableFuture<Void> readLanes(RangeList blocks, Reader reader) {
    return CompletableFuture.allOf(
            lanes.stream()
                .map(lane -> readLane(lane, blocks, reader))
                .toArray(CompletableFuture<?>[]::new))
        .exceptionallyCompose(error -> CompletableFuture.failedFuture(causeOf(error)));
  }

  @Override
  public void prepare(RangeList blocks) {
    lanes.forEach(lane -> lane.link.prepare(lane.overlap.within(blocks, rowBytes)));
  }

  /** The slowest path of any lane, and the rate of whole blocks, which the last lane decides. */
  @Override
  public LinkReport report() {
    List<LinkReport> reports = lanes.stream().map(lane -> lane.link.report()).toList();
    LinkReport slowest = Collections.max(reports, Comparator.comparing(LinkReport::path));
    double gbPerSecond =
        IntStream.range(0, lanes.size())
            .mapToDouble(
                i -> reports.get(i).gbPerSecond() * rowBytes / lanes.get(i).overlap.bytes())
            .min()
            .orElseThrow();
    return new LinkReport(
        slowest.path(),
        slowest.transport(),
        gbPerSecond,
        reports.stream().mapToLong(LinkReport::bytes).sum(),
        reports.stream().flatMap(report -> report.rejections().stream()).distinct().toList(),
        reports.stream().mapToLong(LinkReport::checksumFailures).sum(),
        reports.stream().allMatch(LinkReport::encrypted));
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
    lanes.forEach(lane -> lane.link.close());
  }

  /** A read of one group's blocks has nothing for the lanes of the others. */
  private CompletableFuture<Void> readLane(Lane lane, RangeList blocks, Reader reader) {
    RangeList ranges = lane.overlap.within(blocks, rowBytes);
    return ranges.size() == 0
        ? CompletableFuture.completedFuture(null)
        : reader.read(lane.link, ranges);
  }

  /** The lanes that one lane's end has closed know only that they are closed. */
  private TransferException causeOf(Throwable error) {
    TransferException failure = TransferException.of(error);
    return failure.fault() == Fault.CLOSED ? ending.getNow(failure) : failure;
  }
}
