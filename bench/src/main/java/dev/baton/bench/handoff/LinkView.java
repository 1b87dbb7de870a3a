package dev.baton.bench.handoff;

import dev.baton.bench.serve.Server;
import java.io.IOException;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** A cluster's only link, as {@code /admin/cluster} shows it. The figures are of all its reads. */
record LinkView(String route, double gbPerSecond, long bytes, long handoffs, double tailMillis) {
  /** Empty while the router does not answer, or the link is not open. */
  static Optional<LinkView> of(Server router) {
    try {
      JsonNode link = router.ask("/admin/cluster", null).at("/links/0");
      return link.path("state").asString("").equals("open")
          ? Optional.of(of(link))
          : Optional.empty();
    } catch (IOException _) {
      return Optional.empty();
    }
  }

  private static LinkView of(JsonNode link) {
    return new LinkView(
        link.required("path").asString() + " over " + link.required("transport").asString(),
        link.required("gbPerSecond").asDouble(),
        link.required("bytes").asLong(),
        link.requiredAt("/handoffTail/count").asLong(),
        1e3 * link.at("/handoffTail/lastSeconds").asDouble(0));
  }

  /** What each hand-off since then has moved, on average. */
  double mibEachSince(LinkView earlier) {
    return (bytes - earlier.bytes) / (double) (1 << 20) / (handoffs - earlier.handoffs);
  }
}
