package dev.baton.transfer;

import dev.baton.transfer.read.Meter;
import dev.baton.transfer.read.ReadQueue;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A link on the route that was chosen for it. */
record RoutedLink(
    TransferPath path, String transport, @Nullable String fallbackReason, ReadQueue reads)
    implements Link {
  @Override
  public CompletableFuture<Void> read(List<Range> ranges) {
    return reads.submit(ranges);
  }

  @Override
  public LinkReport report() {
    Meter meter = reads.meter();
    return new LinkReport(path, transport, meter.gbPerSecond(), meter.bytes(), fallbackReason);
  }

  @Override
  public boolean isOpen() {
    return reads.isOpen();
  }

  @Override
  public void close() {
    reads.close(new TransferException("the link is closed"));
  }
}
