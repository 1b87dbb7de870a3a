package dev.baton.routing.load;

import dev.baton.protocol.cost.StepTimes;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The prompts that a node has yet to compute, in the milliseconds that they would take it alone.
 * This router's own are counted at dispatch, because a whole burst arrives between two status
 * reports. What a report shows beyond them is other routers'.
 */
public final class Backlog {
  /** A prompt that is overdue is still not done. */
  private static final double LEAST_LEFT = 0.1;

  /** What counts of a longer prompt's rest, although a shorter one overtakes it. */
  private static final double OVERTAKEN = 0.5;

  private static final int OTHERS_PROMPT_TOKENS = 2048;

  private static final class Prompt {
    final Claim claim;
    double millis;
    double leftMillis;
    boolean started;

    Prompt(Claim claim) {
      this.claim = claim;
    }
  }

  private final List<Prompt> prompts = new ArrayList<>();
  private long tokens;
  private long peakTokens;
  private double othersMillis;
  private boolean shortestFirst;
  private double stretch = 1;
  private long progressNanos;

  /** How many of this router's prompts are waiting or being computed. */
  public int prompts() {
    return prompts.size();
  }

  public boolean isEmpty() {
    return prompts.isEmpty() && othersMillis == 0;
  }

  /**
   * The waiting that a prompt of this length would add: its own for shorter prompts, and that of
   * longer ones for it. A foreign worker serves in order, so there it waits for all.
   */
  public double waitMillis(double promptMillis) {
    double wait = othersMillis;
    for (int i = 0; i < prompts.size(); i++) {
      double left = prompts.get(i).leftMillis;
      boolean overtaken = shortestFirst && left > promptMillis;
      wait += overtaken ? promptMillis + OVERTAKEN * (left - promptMillis) : left;
    }
    return wait;
  }

  /** Credits the time since the last call to the shortest prompt that has begun. */
  public void advance(long nowNanos) {
    Prompt shortest = null;
    for (int i = 0; i < prompts.size(); i++) {
      Prompt prompt = prompts.get(i);
      if (prompt.started && (shortest == null || prompt.leftMillis < shortest.leftMillis)) {
        shortest = prompt;
      }
    }
    if (shortest != null && nowNanos - progressNanos > 0) {
      double done = (nowNanos - progressNanos) / 1e6 / stretch;
      shortest.leftMillis = Math.max(LEAST_LEFT * shortest.millis, shortest.leftMillis - done);
    }
    progressNanos = nowNanos;
  }

  public void add(Claim claim, int cachedTokens) {
    Prompt prompt = new Prompt(claim);
    measure(prompt, cachedTokens);
    prompts.add(prompt);
    tokens += claim.tokens();
    peakTokens = Math.max(peakTokens, tokens);
  }

  /** The node has begun the prompt, and has said how much of it was really cached. */
  public void started(Claim claim, int cachedTokens, long nowNanos) {
    Prompt prompt = find(claim);
    if (prompt != null) {
      advance(nowNanos);
      measure(prompt, cachedTokens);
      prompt.started = true;
    }
  }

  public void computed(Claim claim, long nowNanos) {
    advance(nowNanos);
    remove(claim);
  }

  void remove(Claim claim) {
    if (prompts.remove(find(claim))) {
      tokens -= claim.tokens();
      claim.cached(claim.tokens());
    }
  }

  /** Beside streams, prompts take so many times as long. */
  void slowedBy(double factor) {
    stretch = Math.max(1, factor);
  }

  /** The report may still count prompts that have ended since, so it is set against the peak. */
  void reported(long queuedTokens, StepTimes times, boolean shortestFirst) {
    double perToken = times.rowsMillis(OTHERS_PROMPT_TOKENS, 0) / OTHERS_PROMPT_TOKENS;
    othersMillis = Math.max(0, queuedTokens - peakTokens) * perToken;
    peakTokens = tokens;
    this.shortestFirst = shortestFirst;
  }

  private static void measure(Prompt prompt, int cachedTokens) {
    Claim claim = prompt.claim;
    claim.cached(cachedTokens);
    StepTimes times = claim.worker().load().times();
    prompt.millis = times.promptMillis(claim.tokens() - claim.uncachedTokens(), claim.tokens());
    prompt.leftMillis = prompt.millis;
  }

  private @Nullable Prompt find(Claim claim) {
    return prompts.stream().filter(prompt -> prompt.claim.equals(claim)).findAny().orElse(null);
  }
}
