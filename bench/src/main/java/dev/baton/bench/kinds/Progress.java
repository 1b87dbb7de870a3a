package dev.baton.bench.kinds;

import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;

/** How many tokens one stream had at some moments. Not thread-safe. */
public final class Progress {
  private static final int INTERVALS = 256;

  private final NavigableMap<Long, Integer> tokensByNanos = new TreeMap<>();

  /** Only the first report of each count is kept. */
  public void reached(int tokens, long nanos) {
    if (tokens > tokens()) {
      tokensByNanos.put(nanos, tokens);
    }
  }

  public int tokens() {
    return tokensByNanos.isEmpty() ? 0 : tokensByNanos.lastEntry().getValue();
  }

  /** The tokens from its first report on. A tool call's first comes only after the tool's name. */
  public int watched() {
    return tokensByNanos.isEmpty() ? 0 : tokens() - tokensByNanos.firstEntry().getValue() + 1;
  }

  /**
   * Of all streams together, from when the last began until the first ended. It is the slope of a
   * least-squares line, since a few late events at either end would move a plain quotient by 1%.
   */
  static double tokensPerSecond(List<Progress> streams) {
    long from = streams.stream().mapToLong(it -> it.tokensByNanos.firstKey()).max().orElseThrow();
    long to = streams.stream().mapToLong(it -> it.tokensByNanos.lastKey()).min().orElseThrow();
    if (to <= from) {
      throw new IllegalStateException(
          "a stream ended before another began; lower --streams to what one batch holds");
    }
    double products = 0;
    double squares = 0;
    for (int point = 0; point <= INTERVALS; point++) {
      long nanos = from + (to - from) * point / INTERVALS;
      double seconds = (point - INTERVALS / 2.0) / INTERVALS * (to - from) / 1e9;
      products += seconds * streams.stream().mapToDouble(it -> it.at(nanos)).sum();
      squares += seconds * seconds;
    }
    return products / squares;
  }

  /** A server may hold tokens back, as within a tool's name, so reports are interpolated. */
  private double at(long nanos) {
    Map.Entry<Long, Integer> before = Objects.requireNonNull(tokensByNanos.floorEntry(nanos));
    Map.Entry<Long, Integer> after = tokensByNanos.higherEntry(nanos);
    if (after == null) {
      return before.getValue();
    }
    double share = (double) (nanos - before.getKey()) / (after.getKey() - before.getKey());
    return before.getValue() + share * (after.getValue() - before.getValue());
  }
}
