package dev.baton.transfer.link;

import dev.baton.transfer.Fault;
import dev.baton.transfer.Rejection;
import dev.baton.transfer.TransferPath;
import dev.baton.transfer.read.Route;
import java.util.List;

/**
 * The route that a negotiation ended on.
 *
 * @param rejections one for each faster carrier, in their order
 */
record Choice(TransferPath path, Route route, double probeGbPerSecond, List<Rejection> rejections) {
  /** Its carrier's place among all, fastest first. */
  int rank() {
    return rejections.size();
  }

  /** That two hosts share no memory is no fallback, and nothing to warn of. */
  List<Rejection> avoidable() {
    return rejections.stream().filter(rejection -> rejection.fault() != Fault.OTHER_HOST).toList();
  }

  @Override
  public String toString() {
    return path + " over " + route.transport();
  }
}
