package dev.baton.routing.layout;

import dev.baton.protocol.NodeStatus;
import dev.baton.protocol.Role;
import dev.baton.protocol.Traffic;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Chooses the layout with the most {@link Headroom}. It keeps no state, so routers that hear the
 * same reports choose alike.
 *
 * <p>A change moves streams, so it needs a gain beyond what chance explains. The shortest horizon
 * that shows one decides, unless a still shorter one shows a loss.
 */
public final class LayoutPolicy {
  /** The reports of so few requests say nothing. */
  private static final int LEAST_REQUESTS = 10;

  /** The error of the predictions themselves. */
  private static final double LEAST_GAIN = 0.03;

  /** A gain must be one that chance would show only about once in so long. */
  private static final Duration RARELY = Duration.ofHours(1);

  /** A layout with so much headroom is left alone, however much more another has. */
  private static final double AMPLE = 3;

  /** The shortest horizon sees every burst, so it acts only on a layout that cannot keep up. */
  private static final double ENOUGH = 1;

  private static final Duration DWELL = Duration.ofSeconds(5);

  private LayoutPolicy() {}

  /**
   * Empty if the layout should stay as it is.
   *
   * @param nodes the ready nodes of one fingerprint, pinned ones included
   * @param minPrefills with {@code maxPrefills}, the layouts that pins allow, of which today's is
   *     one
   * @param sinceLastChange since a node last changed its role or joined
   */
  public static Optional<Layout> choose(
      List<NodeStatus> nodes, int minPrefills, int maxPrefills, Duration sinceLastChange) {
    int current = (int) nodes.stream().filter(node -> node.role() == Role.PREFILL).count();
    if (sinceLastChange.compareTo(DWELL) < 0
        || nodes.stream().anyMatch(node -> node.capacity().stepTimes() == null)) {
      return Optional.empty();
    }
    List<Outlook> seen = new ArrayList<>();
    double peakRate = 0;
    double tightest = Double.POSITIVE_INFINITY;
    for (int horizon = 0; horizon < Traffic.HORIZON_SECONDS.size(); horizon++) {
      Outlook outlook = new Outlook(nodes, horizon, minPrefills, maxPrefills);
      if (outlook.load().requests() < LEAST_REQUESTS) {
        continue;
      }
      int best = outlook.bestFrom(current);
      seen.add(outlook);
      peakRate = Math.max(peakRate, outlook.load().requestRate());
      tightest = Math.min(tightest, outlook.headroom(current));
      if (tightest < (horizon == 0 ? ENOUGH : AMPLE)
          && gains(outlook, current, peakRate)
          && seen.stream().allMatch(each -> each.allows(current, best))) {
        return Optional.of(new Layout(best, outlook.reason(current, best)));
      }
    }
    return Optional.empty();
  }

  private static boolean gains(Outlook outlook, int current, double peakRate) {
    // Traffic that has just begun covers less time than the horizon.
    double seconds = outlook.load().requests() / peakRate;
    // A short average has more chances to be wrong, and the largest of n errors grows like this.
    double errors = Math.sqrt(2 * Math.log(RARELY.toSeconds() / seconds));
    double margin = 1 + Math.hypot(LEAST_GAIN, errors * outlook.load().noise());
    return outlook.mostHeadroom() > margin * outlook.headroom(current);
  }
}
