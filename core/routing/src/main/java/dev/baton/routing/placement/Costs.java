package dev.baton.routing.placement;

import dev.baton.protocol.LatencyLimits;
import dev.baton.protocol.cost.StepTimes;
import dev.baton.routing.load.Backlog;
import dev.baton.routing.load.Load;
import dev.baton.routing.load.NextStep;
import dev.baton.routing.load.Worker;
import dev.baton.routing.placement.Cheapest.Cost;
import dev.baton.routing.placement.Cheapest.Pick;

/**
 * The milliseconds that one attempt would cost on each node, its own and other requests'. Each
 * request that would miss a limit because of it costs as much as the limit on the first token.
 */
final class Costs {
  private static final Cost UNFIT = _ -> Double.POSITIVE_INFINITY;

  /** Of a hand-off's order, grant and commit. */
  private static final double MESSAGES_MILLIS = 2;

  /** The risk of missing the gap limit that is worth a wait. */
  private static final double CROWDED = 0.5;

  private final int tokens;
  private final LatencyLimits limits;
  private final long nowNanos;
  private final double ttftLimit;
  private final double ownAttention;
  private PromptTime last;

  /** Most workers have the same times and the same prefix, so the last answer is kept. */
  private record PromptTime(StepTimes times, int cached, double millis, double attention) {
    static PromptTime of(StepTimes times, int cached, int tokens) {
      return new PromptTime(
          times,
          cached,
          times.promptMillis(cached, tokens),
          times.chunkAttentionMillis(Math.min(cached, tokens), tokens));
    }

    /** Beyond the pass that the streams need anyway. */
    double extraMillis() {
      return Math.max(0, millis - times.idleStepMillis());
    }
  }

  Costs(Shortlist list) {
    StepTimes times = list.decodes().getFirst().load().times();
    tokens = list.demand().tokens();
    limits = list.demand().origin().limits();
    nowNanos = list.nowNanos();
    ttftLimit = limits.ttftMillis(times, tokens);
    ownAttention = times.streamAttentionMillis(1, tokens);
    last = PromptTime.of(times, 0, tokens);
  }

  /** Computing a prompt delays this request, and also whichever comes next to the node. */
  Cost prefill(Worker prefill) {
    Load load = prefill.load();
    Backlog backlog = backlog(load);
    return cached -> {
      double millis = prompt(load, cached).millis();
      return firstToken(load, backlog.waitMillis(millis) + millis) + millis;
    };
  }

  /** The same, and sending the decode node what it lacks. */
  Cost prefillFor(Worker prefill, Pick decode) {
    return prefill.lendsTo(decode.worker())
        ? prefill(prefill).plus(transfer(prefill, decode))
        : UNFIT;
  }

  /** Of decoding after a hand-off from this lender. */
  Cost pull(Worker lender, Worker decode) {
    if (!lender.lendsTo(decode)) {
      return UNFIT;
    }
    double fixed = decoding(decode.load());
    return cached -> fixed + lender.transferSeconds(decode, tokens - cached) * 1e3;
  }

  double transfer(Worker lender, Pick decode) {
    return lender.transferSeconds(decode.worker(), tokens - decode.cachedTokens()) * 1e3;
  }

  /** Whatever its size. The first token waits for up to a step. */
  double handOff(Worker decode) {
    return MESSAGES_MILLIS + decode.load().times().idleStepMillis();
  }

  /** Of computing the prompt and decoding, both on this node. */
  Cost local(Worker decode) {
    return local(decode.load(), false);
  }

  /** The same, where a prefill node could spare its streams the time that the prompt adds. */
  Cost localInsteadOfRemote(Worker decode) {
    return local(decode.load(), true);
  }

  /**
   * Whether the rest of the prompt fits in the node's next step, and is less than a block or at
   * most half of the lender's rest. Noise in the nodes' times must not send such a prompt across.
   */
  boolean ridesAlong(Pick decode, Pick lender) {
    Load load = decode.worker().load();
    int uncached = tokens - decode.cachedTokens();
    int blockSize = decode.worker().fingerprint().blockSize();
    return (uncached < blockSize || 2 * uncached <= tokens - lender.cachedTokens())
        && uncached <= load.nextStep(limits).chunk()
        && load.backlog().isEmpty();
  }

  /** Whether the prompt would go to a prefill node that is idle and has the same cache. */
  boolean isWorthHandingOff(Worker decode, int cached) {
    return prompt(decode.load(), cached).extraMillis() > handOff(decode);
  }

  /** Whether the node's step would pass the gap limit, and would not without its other streams. */
  boolean isCrowded(Worker decode) {
    Load load = decode.load();
    NextStep step = load.nextStep(limits);
    return step.streams() > 0
        && step.riskWith(ownAttention) > CROWDED
        && load.times().stepMillis(1, tokens) < limits.gapMillis(load.times());
  }

  /** What is left of the limit on the first token, if this node computes the prompt. */
  double slackMillis(Worker computes, int cached) {
    Load load = computes.load();
    double millis = prompt(load, cached).millis();
    return ttftLimit - backlog(load).waitMillis(millis) - millis;
  }

  private Cost local(Load load, boolean avoidable) {
    Backlog backlog = backlog(load);
    NextStep step = load.nextStep(limits);
    double fixed = decoding(load);
    return cached -> {
      PromptTime prompt = prompt(load, cached);
      double alone = prompt.millis();
      double beside =
          (tokens - cached) * step.millisPerPromptToken()
              + prompt.attention() * step.attentionStretch();
      double stretch = beside > alone ? beside / alone : 1;
      double ttft = stretch * (backlog.waitMillis(alone) + alone);
      return fixed + firstToken(load, ttft) + alone + (avoidable ? prompt.extraMillis() : 0);
    };
  }

  private double firstToken(Load load, double millis) {
    return load.knowsItsTimes() && millis > ttftLimit ? millis + ttftLimit : millis;
  }

  private double decoding(Load load) {
    return load.crowdingMillis() + load.nextStep(limits).lossWith(ownAttention) * ttftLimit;
  }

  private Backlog backlog(Load load) {
    load.backlog().advance(nowNanos);
    return load.backlog();
  }

  @SuppressWarnings("ReferenceEquality") // comparing the curves would cost more than it saves
  private PromptTime prompt(Load load, int cached) {
    if (last.times() != load.times() || last.cached() != cached) {
      last = PromptTime.of(load.times(), cached, tokens);
    }
    return last;
  }
}
