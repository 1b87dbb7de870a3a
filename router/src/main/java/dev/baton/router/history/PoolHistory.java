package dev.baton.router.history;

import dev.baton.protocol.BlockCounts;
import dev.baton.protocol.Role;
import dev.baton.router.latency.Missed;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** One pool's points. Thread-safe: requests write without its lock, which guards the windows. */
public final class PoolHistory {
  /** Ten minutes. */
  static final int MAX_POINTS = 600;

  private static final Duration WINDOW = Duration.ofSeconds(10);

  /** A request is judged only when it ends, so the share within the limits needs longer. */
  private static final Duration JUDGED_WINDOW = Duration.ofMinutes(1);

  private final Latencies firstTokens = new Latencies();
  private final Latencies gaps = new Latencies();
  private final Map<Missed, Long> judged = new ConcurrentHashMap<>();
  private final ArrayDeque<Reading> window = new ArrayDeque<>();
  private final ArrayDeque<Reading> judgedWindow = new ArrayDeque<>();
  private final ArrayDeque<Point> points = new ArrayDeque<>();

  public void firstToken(long nanos) {
    firstTokens.add(nanos);
  }

  public void tokenGap(long nanos) {
    gaps.add(nanos);
  }

  public void judged(Missed missed) {
    judged.merge(missed, 1L, Long::sum);
  }

  /** The oldest comes first. */
  public synchronized List<Point> after(long at) {
    return points.stream().filter(point -> point.at() > at).toList();
  }

  /** Adds a point, given the nodes that are up. */
  synchronized void sample(long at, List<NodeSample> nodes) {
    Map<String, NodeSample> byId = new HashMap<>();
    nodes.forEach(node -> byId.put(node.id(), node));
    Reading now = new Reading(at, firstTokens.count(), gaps.count(), Map.copyOf(judged), byId);
    Reading then = slide(window, now, WINDOW);
    points.addLast(
        new Point(
            at,
            firstTokens.since(then.firstTokens()),
            gaps.since(then.gaps()),
            now.perSecond(NodeSample::generatedTokens, then),
            now.perSecond(NodeSample::promptTokens, then),
            kvUse(nodes, Role.DECODE),
            kvUse(nodes, Role.PREFILL),
            signals(nodes),
            now.judgedSince(slide(judgedWindow, now, JUDGED_WINDOW))));
    if (points.size() > MAX_POINTS) {
      points.removeFirst();
    }
  }

  /** Returns the oldest reading that is left, which is the one before if that is older still. */
  private static Reading slide(ArrayDeque<Reading> readings, Reading now, Duration span) {
    readings.addLast(now);
    while (readings.size() > 2 && now.at() - readings.getFirst().at() > span.toMillis()) {
      readings.removeFirst();
    }
    return readings.getFirst();
  }

  private static @Nullable Double kvUse(List<NodeSample> nodes, Role role) {
    return nodes.stream()
        .filter(node -> node.role() == role)
        .map(NodeSample::blocks)
        .reduce(BlockCounts::plus)
        .filter(blocks -> blocks.total() > 0)
        .map(BlockCounts::shareInUse)
        .orElse(null);
  }

  private static Point.@Nullable Signals signals(List<NodeSample> nodes) {
    return nodes.stream()
        .map(NodeSample::signals)
        .filter(Objects::nonNull)
        .reduce((a, b) ->
            new Point.Signals(
                Math.max(a.size(), b.size()),
                Math.max(a.inUse(), b.inUse()),
                Math.max(a.peak(), b.peak())))
        .orElse(null);
  }
}
