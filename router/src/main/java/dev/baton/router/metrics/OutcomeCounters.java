package dev.baton.router.metrics;

import dev.baton.router.latency.Missed;
import dev.baton.router.request.Endpoint;
import dev.baton.router.timeline.ChoiceSummary;
import dev.baton.router.timeline.Tally;
import dev.baton.router.timeline.Timeline;
import io.micrometer.core.instrument.Counter;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/** Counts how requests end, which is all that is known of one whose model was never read. */
final class OutcomeCounters implements Tally {
  /** Counters start at 0, for Prometheus does not see the rise of one that appears at 1. */
  private static final List<Integer> USUAL_STATUSES = List.of(200, 400, 422, 429, 499, 500, 503);

  private final Instruments meters;
  private final boolean judges;

  OutcomeCounters(Instruments meters, boolean judges) {
    this.meters = meters;
    this.judges = judges;
    for (Endpoint endpoint : Endpoint.values()) {
      USUAL_STATUSES.forEach(status -> requests(label(endpoint), status));
    }
    if (judges) {
      List.of(Missed.values()).forEach(this::verdicts);
    }
  }

  @Override
  public void ended(Timeline request, List<ChoiceSummary> choices) {
    if (judges && request.missed() != null) {
      verdicts(request.missed()).increment();
    }
    requests(request.endpoint(), Objects.requireNonNull(request.status())).increment();
  }

  static String label(Enum<?> value) {
    return value.name().toLowerCase(Locale.ROOT);
  }

  private Counter requests(String endpoint, int status) {
    return meters.counter(
        "baton.requests",
        "Requests that have ended",
        "endpoint",
        endpoint,
        "status",
        Integer.toString(status));
  }

  private Counter verdicts(Missed missed) {
    return meters.counter(
        "baton.judged.requests",
        "Ended requests, by the latency limit that they missed",
        "missed",
        missed.toString());
  }
}
