package dev.baton.router.history;

import dev.baton.router.latency.Missed;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A pool's running totals at one moment. Rates and windows are differences of two.
 *
 * @param nodes those that are up, by id
 */
record Reading(
    long at, long firstTokens, long gaps, Map<Missed, Long> judged, Map<String, NodeSample> nodes) {

  /** A counter belongs to one boot, so only nodes that are in both readings count. */
  @Nullable Double perSecond(ToLongFunction<NodeSample> counter, Reading then) {
    long added = 0;
    for (Map.Entry<String, NodeSample> node : nodes.entrySet()) {
      NodeSample before = then.nodes.getOrDefault(node.getKey(), node.getValue());
      added += Math.max(0, counter.applyAsLong(node.getValue()) - counter.applyAsLong(before));
    }
    return at > then.at ? added * 1e3 / (at - then.at) : null;
  }

  Map<Missed, Long> judgedSince(Reading then) {
    Map<Missed, Long> added = new EnumMap<>(Missed.class);
    judged.forEach(
        (missed, count) -> added.put(missed, count - then.judged.getOrDefault(missed, 0L)));
    added.values().removeIf(count -> count == 0);
    return added;
  }
}
