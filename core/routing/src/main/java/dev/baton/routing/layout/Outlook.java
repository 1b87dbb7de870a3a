package dev.baton.routing.layout;

import dev.baton.protocol.NodeStatus;
import dev.baton.protocol.Traffic;
import dev.baton.protocol.Traffic.Rates;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** How each layout would fare under the traffic of one horizon. */
final class Outlook {
  /**
   * With less headroom the gap limit is lost in any layout, so layouts are compared at the least
   * gap that the traffic allows.
   */
  private static final double OVERLOADED = 0.55;

  /** A layout that was chosen for overload is kept up to this headroom. */
  private static final double RECOVERED = 0.75;

  /** A queue need not be gone sooner. */
  private static final double CATCH_UP_SECONDS = 60;

  private static final double TOLERANCE_STEP = 1.25;
  private static final double MAX_TOLERANCE = 16;

  private final Hardware hardware;
  private final int nodes;
  private final int least;
  private final int most;
  private final Workload load;
  private final Headroom headroom;

  /** Among the layouts of {@code least} to {@code most} prefill nodes. */
  Outlook(List<NodeStatus> statuses, int horizon, int least, int most) {
    this.least = least;
    this.most = most;
    nodes = statuses.size();
    hardware = Hardware.of(statuses);
    load = workload(statuses, horizon);
    headroom = atLeast(OVERLOADED);
  }

  Workload load() {
    return load;
  }

  /** That of the best layout. */
  double mostHeadroom() {
    return mostOf(headroom);
  }

  /** The best, or a nearer one that keeps up and that the traffic's noise cannot tell from it. */
  int bestFrom(int current) {
    double best = mostHeadroom();
    double enough = Math.min(best, Math.max(1, best / (1 + load.noise())));
    return IntStream.rangeClosed(least, most)
        .filter(prefills -> headroom(prefills) >= enough)
        .boxed()
        .min(Comparator.comparingInt(prefills -> Math.abs(prefills - current)))
        .orElse(current);
  }

  double headroom(int prefills) {
    return headroom.of(prefills);
  }

  /** Whether the change is no loss, also if the cluster is still to be taken for overloaded. */
  boolean allows(int from, int to) {
    Headroom wary = atLeast(RECOVERED);
    return headroom(to) >= headroom(from) && wary.of(to) >= wary.of(from);
  }

  String reason(int current, int best) {
    return String.format(
        Locale.ROOT,
        "at %,.0f prompt and %,.0f output tokens a second, with gaps within %.1f ms, %s can serve %.2f times the traffic and %s %.2f times",
        load.promptTokens(),
        load.outputTokens(),
        headroom.gapMillis(),
        describe(best),
        headroom(best),
        describe(current),
        headroom(current));
  }

  private String describe(int prefills) {
    return prefills == 0
        ? nodes + " replicas"
        : "%d prefill + %d decode nodes".formatted(prefills, nodes - prefills);
  }

  /** Busy nodes compute less than is asked of them. Their queues show the rest. */
  private Workload workload(List<NodeStatus> statuses, int horizon) {
    int seconds = Traffic.HORIZON_SECONDS.get(horizon);
    Rates rates = Rates.ZERO;
    long queued = 0;
    for (NodeStatus status : statuses) {
      rates = rates.plus(status.capacity().traffic().rates().get(horizon));
      queued += status.capacity().queuedPromptTokens();
    }
    Workload done = Workload.of(rates, seconds);
    double ttft = hardware.limits().ttftMillis(hardware.decodeTimes(), (int) done.longPrompt());
    double overdue = Math.max(0, queued - done.promptTokens() * ttft / 1e3);
    return done.withMorePromptTokens(
        rates.backlogGrowth() + overdue / Math.max(seconds, CATCH_UP_SECONDS));
  }

  /** Loosens the gap limit until some layout has so much headroom. */
  private Headroom atLeast(double wanted) {
    for (double tolerance = 1; ; tolerance *= TOLERANCE_STEP) {
      Headroom within = new Headroom(hardware, load, nodes, tolerance);
      if (tolerance >= MAX_TOLERANCE || mostOf(within) >= wanted) {
        return within;
      }
    }
  }

  private double mostOf(Headroom layouts) {
    return IntStream.rangeClosed(least, most).mapToDouble(layouts::of).max().orElse(0);
  }
}
