package dev.baton.routing.load;

import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The prompts that a node has yet to compute. This router's own are counted at dispatch, because a
 * whole burst arrives between two status reports. What a report shows beyond them is other
 * routers'.
 */
public final class Backlog {
  /** A prompt that is overdue is still not done. */
  private static final double MAX_PROGRESS = 0.9;

  private final Pace pace;
  private final Set<Claim> prompts = new LinkedHashSet<>();
  private double work;
  private long tokens;
  private long peakTokens;
  private long othersTokens;
  private @Nullable Claim running;
  private long runningSinceNanos;

  Backlog(Pace pace) {
    this.pace = pace;
  }

  /** How many of this router's prompts are waiting or being computed. */
  public int prompts() {
    return prompts.size();
  }

  /** What lies ahead of a prompt that is sent now, in the units of {@link Pace#work}. */
  public double work(long nowNanos) {
    double done =
        running == null
            ? 0
            : Math.min(
                (nowNanos - runningSinceNanos) / 1e9 / pace.seconds(),
                MAX_PROGRESS * running.work());
    return work - done + othersTokens;
  }

  public void add(Claim claim, int cachedTokens) {
    claim.cached(cachedTokens);
    prompts.add(claim);
    work += claim.work();
    tokens += claim.tokens();
    peakTokens = Math.max(peakTokens, tokens);
  }

  /** The node has begun the prompt, and has said how much of it was really cached. */
  public void started(Claim claim, int cachedTokens, long nowNanos) {
    if (prompts.contains(claim)) {
      work -= claim.work();
      claim.cached(cachedTokens);
      work += claim.work();
      running = claim;
      runningSinceNanos = nowNanos;
    }
  }

  public void computed(Claim claim, long nowNanos) {
    if (claim.equals(running)) {
      pace.sample(claim.work(), nowNanos - runningSinceNanos);
    }
    remove(claim);
  }

  void remove(Claim claim) {
    if (prompts.remove(claim)) {
      work = prompts.isEmpty() ? 0 : work - claim.work();
      tokens -= claim.tokens();
      claim.cached(claim.tokens());
      if (claim.equals(running)) {
        running = null;
      }
    }
  }

  /** The report may still count prompts that have ended since, so it is set against the peak. */
  void reported(long queuedTokens) {
    othersTokens = Math.max(0, queuedTokens - peakTokens);
    peakTokens = tokens;
  }
}
