package dev.baton.router.history;

import dev.baton.router.history.Latencies.Quantiles;
import dev.baton.router.latency.Missed;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A pool's figures at one moment. One that had nothing to measure is null.
 *
 * @param at milliseconds since 1970
 * @param generatedPerSecond tokens of all its nodes, whichever router sent the work
 * @param promptPerSecond those that were computed, and not found in a cache
 * @param decodeKvUse the share of the role's blocks that are held or quarantined
 * @param judged the last minute's requests, by what they missed
 */
public record Point(
    long at,
    @Nullable Quantiles firstToken,
    @Nullable Quantiles gap,
    @Nullable Double generatedPerSecond,
    @Nullable Double promptPerSecond,
    @Nullable Double decodeKvUse,
    @Nullable Double prefillKvUse,
    @Nullable Signals signals,
    Map<Missed, Long> judged) {

  /** The most of any node. */
  public record Signals(int size, int inUse, int peak) {}
}
