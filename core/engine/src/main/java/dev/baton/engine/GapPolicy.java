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

  /** A prompt crawls if each token adds to a step so many times what it costs on an idle node. */
  private static final double CRAWL = 3;

  /** Prompts that take so many times as long as on an idle node miss their own default limit. */
  private static final double SLOW = LatencyLimits.IDLE_PROMPTS;

  /** So many late prompts are no backlog: a huge prompt is late whatever is done. */
  private static final int FEW_LATE = 2;

  /**
   * A prompt of which nothing fits gets one whole step in so many. That stays out of the 99th
   * percentile of any answer with a hundred gaps or more.
   */
  static final int MAX_STALLED_STEPS = 200;

  private final CostLearner costs;
  private final InstantSource clock;
  private int stalledSteps;

  GapPolicy(CostLearner costs, InstantSource clock) {
    this.costs = costs;
    this.clock = clock;
  }

  /**
   * The step's room, or null if only the cap on its rows holds. Ask once for a step.
   *
   * @param first the first prompt in order
   * @param freeRows that the cap leaves
   */
  @Nullable StepRoom roomBeside(
      ScheduledBatch streams, Sequence first, int freeRows, PromptBacklog backlog) {
    StepTimes times = costs.times();
    if (times == null || streams.isEmpty()) {
      return null;
    }
    PassShape shape = Slice.shapeOf(streams.slices());
    StreamLimits limits = StreamLimits.of(streams.sequences(), times, times.millis(shape));
    StepRoom room = new StepRoom(times, shape, costs.safeMillis(limits.gapMillis()));
    int position = first.nextPosition();
    Progress progress =
        Progress.of(times, shape, position, room.chunk(position, freeRows), freeRows);
    stalledSteps = progress.share() == 0 ? stalledSteps + 1 : 0;
    if (Double.isFinite(limits.gapMillis())
        && stalledSteps < MAX_STALLED_STEPS
        && !givesWay(limits, progress, first, freeRows, backlog, times)) {
      return room;
    }
    stalledSteps = 0;
    return null;
  }

  /** For a batch that only the cap has bounded. It may still be short enough. */
  void countLongGaps(ScheduledBatch batch) {
    StepTimes times = costs.times();
    if (times == null) {
      return;
    }
    double millis = times.millis(Slice.shapeOf(batch.slices()));
    for (Sequence sequence : batch.sequences()) {
      if (sequence.decodesNext() && millis > sequence.origin().limits().gapMillis(times)) {
        sequence.longGaps().add();
      }
    }
  }

  private boolean givesWay(
      StreamLimits limits,
      Progress progress,
      Sequence first,
      int freeRows,
      PromptBacklog backlog,
      StepTimes times) {
    if (progress.share() >= HARMLESS) {
      return false;
    }
    if (progress.crawls() && (limits.isDefault() || limits.fragile() == 0)) {
      return true;
    }
    int bearable = FEW_LATE + (limits.isDefault() ? 0 : limits.hopeful());
    if (progress.crawls() && first.length() - first.nextPosition() <= freeRows) {
      bearable = Math.min(bearable, limits.fragile() - 1);
    }
    if (limits.isDefault() && (progress.stretch() > SLOW || hasLimitInReach(first, times))) {
      bearable = 0;
    }
    return backlog.hasMoreLateThan(bearable, progress.stretch(), times, clock.instant());
  }

  /** Whether the user has set a first-token limit that an idle node would keep. */
  private static boolean hasLimitInReach(Sequence prompt, StepTimes times) {
    LatencyLimits limits = prompt.origin().limits();
    return limits.ttft() != null
        && times.promptMillis(0, prompt.length()) < limits.ttftMillis(times, prompt.length());
  }

  /**
   * How a prompt advances in chunks that keep the limit.
   *
   * @param share of its rate in whole steps beside the same streams
   * @param stretch how many times as long it takes as on an idle node
   */
  private record Progress(double share, double stretch, boolean crawls) {
    static Progress of(StepTimes times, PassShape streams, int position, int chunk, int freeRows) {
      double limited = times.stepMillis(streams.streams(), streams.streamTokens(), chunk, position);
      double whole =
          times.stepMillis(streams.streams(), streams.streamTokens(), freeRows, position);
      double idlePerToken = times.promptMillis(position, position + freeRows) / freeRows;
      return new Progress(
          chunk / limited / (freeRows / whole),
          limited / Math.max(1, chunk) / idlePerToken,
          limited - times.millis(streams) >= CRAWL * chunk * idlePerToken);
    }
  }
}
