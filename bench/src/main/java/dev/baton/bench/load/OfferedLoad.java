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
    int wanted = Math.max(FEWEST_REQUESTS, requestsIn(SHORTEST_RUN, rate));
    return settling(new Load(trace.requests().stream().limit(wanted).toList()).atRate(rate));
  }

  /** Every request counts, and copies of the load come first for at least {@code warmUp}. */
  public static OfferedLoad after(Duration warmUp, Load load, double rate) {
    int before = requestsIn(warmUp, rate);
    int count = load.requests().size();
    List<Request> all = load.repeated(Math.ceilDiv(before, count) + 1).atRate(rate).requests();
    Load sent = new Load(all.subList(all.size() - count - before, all.size()));
    return new OfferedLoad(sent, sent.requests().get(before).at());
  }

  /** The load, repeated until it lasts so long. The first third does not count. */
  public static OfferedLoad lasting(Duration time, Load load, double rate) {
    int copies = Math.ceilDiv(requestsIn(time, rate), load.requests().size());
    return settling(load.repeated(copies).atRate(rate));
  }

  /** The load's last requests. */
  public List<Request> counted() {
    return load.requests().stream().filter(one -> one.at().compareTo(warmUp) >= 0).toList();
  }

  private static OfferedLoad settling(Load load) {
    return new OfferedLoad(load, load.requests().getLast().at().dividedBy(3));
  }

  private static int requestsIn(Duration time, double rate) {
    return Math.clamp(Math.round(rate * time.toMillis() / 1e3), 1, Load.MAX_REQUESTS);
  }
}
