package dev.baton.routing.load;

import dev.baton.protocol.LatencyLimits;
import dev.baton.protocol.cost.StepTimes;

/**
 * A decode node's step with the sequences that it has been given, against a gap limit.
 *
 * @param millis of the step, if it only decodes
 * @param oneMoreMillis the same with one more row, before that row's attention
 * @param chunk the prompt tokens that fit beside the streams
 * @param millisPerPromptToken at that chunk, or at one token if none fits
 * @param attentionStretch a step's time over the part of it that the prompt gets
 */
public record NextStep(
    LatencyLimits limits,
    double limitMillis,
    int streams,
    double millis,
    double oneMoreMillis,
    int chunk,
    double millisPerPromptToken,
    double attentionStretch) {

  /** Of the gap limit, about what a node fills. It keeps the rest for its predictions' error. */
  public static final double USABLE_GAP = 0.85;

  // Streams grow, come and go, so the risk of missing the limit rises between these shares of it.
  private static final double SAFE = 0.97;
  private static final double LOST = 1.01;

  private static final double MAX_STRETCH = 16;

  static NextStep of(StepTimes times, int maxRows, int streams, long tokens, LatencyLimits limits) {
    double limit = limits.gapMillis(times);
    double millis = times.stepMillis(streams, tokens);
    double oneMore = times.stepMillis(streams + 1, tokens);
    if (streams == 0) {
      return new NextStep(limits, limit, 0, millis, oneMore, maxRows, 0, 1);
    }
    int freeRows = Math.max(1, maxRows - streams);
    // Streams that are past the limit anyway do not hold prompts back.
    int chunk =
        millis > LOST * limit
            ? freeRows
            : times.bestChunk(streams, tokens, 0, freeRows, USABLE_GAP * limit);
    int computed = Math.max(1, chunk);
    double mixed = times.stepMillis(streams, tokens, computed, 0);
    double spare = Math.max(mixed, USABLE_GAP * limit) - millis;
    double stretch = Math.min(MAX_STRETCH, 1 + millis / Math.max(spare, Double.MIN_NORMAL));
    return new NextStep(limits, limit, streams, millis, oneMore, chunk, mixed / computed, stretch);
  }

  /** Of a worker whose steps are unknown, and which is taken to have room. */
  static NextStep unknown(LatencyLimits limits) {
    return new NextStep(limits, Double.POSITIVE_INFINITY, 0, 0, 0, Integer.MAX_VALUE, 0, 1);
  }

  /** That the node would miss the limit with one more stream, whose attention takes so long. */
  public double riskWith(double attentionMillis) {
    return risk(oneMoreMillis + attentionMillis);
  }

  /** How many more requests would then miss it. Those that miss it anyway lose nothing. */
  public double lossWith(double attentionMillis) {
    double risk = riskWith(attentionMillis);
    return risk + streams * Math.max(0, risk - risk(millis));
  }

  private double risk(double stepMillis) {
    return Math.clamp((stepMillis / limitMillis - SAFE) / (LOST - SAFE), 0, 1);
  }
}
