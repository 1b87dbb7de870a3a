package dev.baton.bench.load;

import java.time.Duration;
import java.util.List;

/**
 * A load as it is sent in one run.
 *
 * @param warmUp requests that come before this are served, but not counted
 */
public record OfferedLoad(Load load, Duration warmUp) {
  /** The counted part is then at least ten times as long as a chat's answer takes. */
  private static final Duration SHORTEST_RUN = Duration.ofSeconds(90);

  /** The counted part then gives a share of 90% to within about one point. */
  private static final int FEWEST_REQUESTS = 3000;

  /** Every request counts, as in {@code bench serve}. */
  public static OfferedLoad whole(Load load, double rate) {
    return new OfferedLoad(load.atRate(rate), Duration.ZERO);
  }

  /**
   * As much of a trace as lasting traffic at this rate needs. The first third fills queues and
   * caches, and lets the cluster choose its layout.
   */
  public static OfferedLoad sustained(Load trace, double rate) {
    long wanted = Math.max(FEWEST_REQUESTS, Math.round(rate * SHORTEST_RUN.toSeconds()));
    Load load = new Load(trace.requests().stream().limit(wanted).toList()).atRate(rate);
    return new OfferedLoad(load, load.requests().getLast().at().dividedBy(3));
  }

  /** The load's last requests. */
  public List<Request> counted() {
    return load.requests().stream().filter(one -> one.at().compareTo(warmUp) >= 0).toList();
  }
}
