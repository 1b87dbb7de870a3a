package dev.baton.engine;

import dev.baton.engine.backend.Slice;
import dev.baton.engine.cost.CostLearner;
import dev.baton.protocol.LatencyLimits;
import dev.baton.protocol.cost.PassShape;
import dev.baton.protocol.cost.StepTimes;
import java.time.InstantSource;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a step keeps to its streams' gap limit. It does, unless that cannot be done or
 * loses more than it saves. The default limit gives way sooner than one that the user has set.
 */
final class GapPolicy {
  /** A limit that leaves prompts this share of their full rate is never worth breaking. */
  private static final double HARMLESS = 0.9;

  /** The default gives way if it makes a prompt token cost so many times what it has to. */
  private static final double WASTEFUL = Double.parseDouble(System.getProperty("W", "3"));

  /** So many late prompts are no backlog: one huge prompt is late whatever is done. */
  private static final int FEW_LATE = Integer.getInteger("F", 2);

  /**
   * A prompt of which nothing fits gets one whole step in so many. That stays out of the 99th
   * percentile of any answer with a hundred gaps or more.
   */
  static final int MAX_STALLED_STEPS = 200;

  private final CostLearner costs;
  private final InstantSource clock;
  private int stalledSteps;

  /** The tightest limit that decoding alone keeps, and how many streams have such a limit. */
  private record Limit(double millis, boolean isDefault, int streams) {}

  GapPolicy(CostLearner costs, InstantSource clock) {
    this.costs = costs;
    this.clock = clock;
  }

  /**
   * The step's room, or null if only the cap on its rows holds. Ask once for a step.
   *
   * @param position of the first prompt in order
   * @param freeRows that the cap leaves
   */
  @Nullable StepRoom roomBeside(
      ScheduledBatch streams, int position, int freeRows, PromptBacklog backlog) {
    StepTimes times = costs.times();
    if (times == null || streams.isEmpty()) {
      return null;
    }
    PassShape shape = Slice.shapeOf(streams.slices());
    double decoding = times.millis(shape);
    Limit limit = tightest(streams, times, decoding);
    if (limit.streams() == 0) {
      return null;
    }
    StepRoom room = new StepRoom(times, shape, costs.safeMillis(limit.millis()));
    int chunk = room.chunk(position, freeRows);
    double limited = times.stepMillis(shape.streams(), shape.streamTokens(), chunk, position);
    double whole = times.stepMillis(shape.streams(), shape.streamTokens(), freeRows, position);
    double idleRate = freeRows / times.promptMillis(position, position + freeRows);
    stalledSteps = chunk == 0 ? stalledSteps + 1 : 0;
    if (chunk / limited >= HARMLESS * freeRows / whole) {
      return room;
    }
    boolean wasteful = chunk == 0 || (limited - decoding) / chunk > WASTEFUL / idleRate;
    int bearable = FEW_LATE + (limit.isDefault() ? 0 : limit.streams());
    double stretch = idleRate * limited / Math.max(1, chunk);
    if ((wasteful && limit.isDefault())
        || stalledSteps >= MAX_STALLED_STEPS
        || backlog.hasMoreLateThan(bearable, stretch, times, clock.instant())) {
      stalledSteps = 0;
      return null;
    }
    return room;
  }

  private static Limit tightest(ScheduledBatch streams, StepTimes times, double decodingMillis) {
    double byDefault = LatencyLimits.DEFAULT.gapMillis(times);
    double tightest = Double.POSITIVE_INFINITY;
    boolean isDefault = true;
    int kept = 0;
    for (Sequence stream : streams.sequences()) {
      LatencyLimits limits = stream.origin().limits();
      double millis = limits.gap() == null ? byDefault : limits.gapMillis(times);
      if (millis >= decodingMillis) {
        tightest = Math.min(tightest, millis);
        isDefault &= limits.gap() == null;
        kept++;
      }
    }
    return new Limit(tightest, isDefault, kept);
  }
}
