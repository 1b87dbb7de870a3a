package dev.baton.routing.placement;

import dev.baton.routing.load.Load;
import dev.baton.routing.load.Pace;
import dev.baton.routing.load.Worker;
import dev.baton.routing.placement.Cheapest.Cost;
import dev.baton.routing.placement.Cheapest.Pick;

/** The times that one attempt would cost on each node, in the units of {@link Pace#work}. */
final class Costs {
  private static final double NEVER = Double.POSITIVE_INFINITY;
  private static final Cost UNFIT = _ -> NEVER;

  /** Computing a token delays this request, and also whichever request comes next to the node. */
  private static final double COMPUTE_WEIGHT = 2;

  /** What each step's reading of one held token, and each sequence, add over a usual answer. */
  private static final double HELD_TOKEN_WORK = 0.25;

  private static final double SEQUENCE_WORK = 64;

  private final int tokens;
  private final long nowNanos;
  private final double workPerSecond;

  Costs(Shortlist list) {
    this.tokens = list.demand().tokens();
    this.nowNanos = list.nowNanos();
    this.workPerSecond = 1 / list.pace().seconds();
  }

  Cost prefill(Worker prefill) {
    double queued = queued(prefill);
    return cached -> queued + compute(cached);
  }

  /** The same, and sending the decode node what it lacks. */
  Cost prefillFor(Worker prefill, Pick decode) {
    if (!prefill.lendsTo(decode.worker())) {
      return UNFIT;
    }
    double fixed = queued(prefill) + transfer(prefill, decode);
    return cached -> fixed + compute(cached);
  }

  /** Of decoding after a hand-off from this lender. */
  Cost pull(Worker lender, Worker decode) {
    if (!lender.lendsTo(decode)) {
      return UNFIT;
    }
    double crowding = crowding(decode);
    return cached -> crowding + lender.transferSeconds(decode, tokens - cached) * workPerSecond;
  }

  double transfer(Worker lender, Pick decode) {
    return lender.transferSeconds(decode.worker(), tokens - decode.cachedTokens()) * workPerSecond;
  }

  /** Of computing the prompt and decoding, both on this node. */
  Cost local(Worker decode) {
    double fixed = queued(decode) + crowding(decode);
    return cached -> fixed + compute(cached);
  }

  /** The same, if that leaves the node with no more than {@code limit} of prompts to compute. */
  Cost localWithin(Worker decode, double limit) {
    double queued = queued(decode);
    double fixed = queued + crowding(decode);
    return cached -> queued + Pace.work(cached, tokens) <= limit ? fixed + compute(cached) : NEVER;
  }

  /** The same, if the prompt is short, or is mostly cached there and the rest soon computed. */
  Cost followUp(Worker decode) {
    double queued = queued(decode);
    double fixed = queued + crowding(decode);
    return cached -> {
      int uncached = tokens - cached;
      boolean little =
          tokens < Disaggregation.MIN_REMOTE_TOKENS
              || (queued + uncached <= PredictedTime.MAX_FOLLOW_UP_TOKENS
                  && (uncached < Disaggregation.MIN_REMOTE_TOKENS || uncached <= cached));
      return little ? fixed + compute(cached) : NEVER;
    };
  }

  boolean isIdle(Worker worker) {
    return queued(worker) == 0;
  }

  private double compute(int cached) {
    return COMPUTE_WEIGHT * Pace.work(cached, tokens);
  }

  private double queued(Worker worker) {
    return worker.load().backlog().work(nowNanos);
  }

  /** It doubles as the pool fills, since a full pool preempts. */
  private static double crowding(Worker decode) {
    Load load = decode.load();
    return (HELD_TOKEN_WORK * decode.heldTokens() + SEQUENCE_WORK * load.sequences())
        * (1 + load.fullness());
  }
}
