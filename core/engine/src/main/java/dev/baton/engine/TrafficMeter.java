package dev.baton.engine;

import dev.baton.protocol.LatencyLimits;
import dev.baton.protocol.Traffic;
import dev.baton.protocol.Traffic.Rates;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** Keeps a node's {@link Traffic}. The engine's thread uses it. */
final class TrafficMeter {
  /** Routers poll no faster, so the averages need not move with every step. */
  private static final Duration INTERVAL = Duration.ofMillis(250);

  private Traffic traffic = Traffic.NONE;
  private LatencyLimits limits = LatencyLimits.DEFAULT;
  private Instant since;
  private long backlog;

  // Since then.
  private Rates prompts = Rates.ZERO;
  private long outputTokens;
  private long outputPositions;

  TrafficMeter(Instant now) {
    since = now;
  }

  /** Positions [from, to) of a prompt of {@code length} tokens have been computed. */
  void prompt(int from, int to, int length, LatencyLimits limits) {
    double tokens = to - from;
    double middle = (from + to) / 2.0;
    // On average half of a prompt lies ahead of its tokens, so no chunk needs its start.
    double lengths = 2 * tokens * (length - middle);
    prompts =
        prompts.plus(new Rates(to == length ? 1 : 0, tokens, tokens * middle, lengths, 0, 0, 0));
    this.limits = limits;
  }

  /** A stream has had a step at this position. */
  void decoded(int position, LatencyLimits limits) {
    outputTokens++;
    outputPositions += position;
    this.limits = limits;
  }

  Traffic traffic(Instant now, long queuedPromptTokens) {
    Duration elapsed = since.until(now);
    if (elapsed.compareTo(INTERVAL) >= 0) {
      average(elapsed.toNanos() / 1e9, queuedPromptTokens - backlog);
      backlog = queuedPromptTokens;
      since = now;
    }
    return traffic;
  }

  private void average(double seconds, long backlogGrowth) {
    Rates latest =
        prompts.plus(new Rates(0, 0, 0, 0, outputTokens, outputPositions, backlogGrowth));
    List<Rates> rates = new ArrayList<>();
    for (int horizon : Traffic.HORIZON_SECONDS) {
      double kept = Math.exp(-seconds / horizon);
      Rates old = traffic.rates().get(rates.size());
      rates.add(old.times(kept).plus(latest.times((1 - kept) / seconds)));
    }
    traffic = new Traffic(rates, limits);
    prompts = Rates.ZERO;
    outputTokens = 0;
    outputPositions = 0;
  }
}
