package dev.baton.routing.load;

import dev.baton.protocol.LatencyLimits;
import dev.baton.protocol.cost.StepTimes;

/**
 * A decode node's step with all the sequences that it has been given, against a gap limit.
 *
 * @param streamTokens the sequences' lengths, added up
 * @param spareMillis from this step to the limit; negative if it is past it
 * @param spareWithOneMoreMillis the same with one more row, before that row's attention
 * @param chunk the prompt tokens that fit beside the streams
 * @param millisPerPromptToken at that chunk, or at the least that a node computes
 * @param attentionStretch a step's time over the part of it that the prompt gets
 */
public record NextStep(
    LatencyLimits limits,
    int streams,
    long streamTokens,
    double spareMillis,
    double spareWithOneMoreMillis,
    int chunk,
    double millisPerPromptToken,
    double attentionStretch) {

  /** Of the gap limit. The rest is for the streams' growth, and for error. */
  public static final double USABLE_GAP = 0.97;

  static NextStep of(
      StepTimes times, int maxRows, int streams, long streamTokens, LatencyLimits limits) {
    double gap = USABLE_GAP * limits.gapMillis(times);
    double decoding = times.stepMillis(streams, streamTokens);
    double spare = gap - decoding;
    double withOneMore = gap - times.stepMillis(streams + 1, streamTokens);
    if (streams == 0) {
      return new NextStep(limits, 0, streamTokens, spare, withOneMore, maxRows, 0, 1);
    }
    int chunk = times.bestChunk(streams, streamTokens, 0, Math.max(1, maxRows - streams), gap);
    int computed = Math.max(1, chunk);
    double mixed = times.stepMillis(streams, streamTokens, computed, 0);
    double stretch = mixed / Math.max(spare, mixed / 16);
    return new NextStep(
        limits, streams, streamTokens, spare, withOneMore, chunk, mixed / computed, stretch);
  }

  /** Of a worker whose steps are unknown, and which is taken to have room. */
  static NextStep unknown(int streams, long streamTokens, LatencyLimits limits) {
    double ample = Double.POSITIVE_INFINITY;
    return new NextStep(limits, streams, streamTokens, ample, ample, Integer.MAX_VALUE, 0, 1);
  }
}
