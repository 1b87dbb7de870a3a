package dev.baton.handoff.pull;

import dev.baton.protocol.HandoffTail;
import dev.baton.protocol.LinkStatus;
import dev.baton.protocol.LinkStatus.RejectedPath;
import dev.baton.protocol.LinkStatus.State;
import dev.baton.transfer.Link;
import dev.baton.transfer.LinkReport;
import dev.baton.transfer.Rejection;
import dev.baton.transfer.TransferException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What there is to report of all the links to one boot. With neither a link nor a failure, the
 * first is being negotiated.
 *
 * @param bytes of the links that have ended
 * @param checksumFailures of the links that have ended
 */
record LinkHistory(
    String from,
    @Nullable Link link,
    @Nullable TransferException failure,
    long bytes,
    long checksumFailures,
    HandoffTail tail) {

  static LinkHistory of(String from) {
    return new LinkHistory(from, null, null, 0, 0, HandoffTail.NONE);
  }

  LinkHistory opened(Link open) {
    return new LinkHistory(from, open, null, bytes, checksumFailures, tail);
  }

  LinkHistory failed(TransferException cause) {
    LinkStatus last = status("");
    return new LinkHistory(from, null, cause, last.bytes(), last.checksumFailures(), tail);
  }

  LinkHistory handedOff(Duration latest) {
    return new LinkHistory(from, link, failure, bytes, checksumFailures, tail.plus(latest));
  }

  boolean isFailedWith(TransferException cause) {
    return failure != null && failure.getMessage().equals(cause.getMessage());
  }

  LinkStatus status(String to) {
    if (link == null) {
      return failure == null
          ? closed(to, State.NEGOTIATING, null, List.of())
          : closed(to, State.FAILED, failure.getMessage(), failure.rejections());
    }
    LinkReport report = link.report();
    return new LinkStatus(
        from,
        to,
        State.OPEN,
        report.path().toString(),
        report.transport(),
        report.gbPerSecond(),
        bytes + report.bytes(),
        report.fallbackReason(),
        describe(report.rejections()),
        checksumFailures + report.checksumFailures(),
        tail);
  }

  private LinkStatus closed(String to, State state, @Nullable String why, List<Rejection> all) {
    return new LinkStatus(
        from, to, state, null, null, 0, bytes, why, describe(all), checksumFailures, tail);
  }

  private static List<RejectedPath> describe(List<Rejection> rejections) {
    return rejections.stream()
        .map(r -> new RejectedPath(r.path().toString(), r.fault().toString(), r.reason()))
        .distinct()
        .toList();
  }
}
