package dev.baton.routing.load;

import dev.baton.protocol.Capacity;
import dev.baton.protocol.LatencyLimits;
import dev.baton.protocol.NodeStatus;
import dev.baton.protocol.Origin;
import dev.baton.protocol.PoolStatus;
import dev.baton.protocol.cost.StepTimes;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The attempts that a node has a part in, and the room that they take. Like the {@link Backlog} it
 * is this router's own count, corrected by each report.
 */
public final class Load {
  /** Each attempt holds a connection, whatever batch size its node claims. */
  public static final int MAX_ATTEMPTS = 4096;

  /** The steps of a usual answer, each of which the other streams lengthen. */
  private static final int ANSWER_STEPS = 150;

  /** What is left of one prompt in the average of 16 s, after about half a minute. */
  private static final double FADED_PROMPT_RATE = 0.01;

  private final SharedTimes shared;
  private final int blockSize;
  private final long blockBytes;
  private final Set<Claim> claims = new LinkedHashSet<>();
  private final Backlog backlog = new Backlog();
  private final Arrivals arrivals = new Arrivals();
  private final Shares shares = new Shares();
  private int attempts;
  private int peakAttempts;
  private int othersSequences;
  private int maxSequences;
  private final List<Occupancy> pools;
  private @Nullable StepTimes ownTimes;
  private double probeMillis;
  private int maxRows;

  // What follows from the load, kept until that changes.
  private @Nullable NextStep nextStep;
  private @Nullable StepTimes crowdingTimes;
  private double crowdingMillis;

  Load(SharedTimes shared, NodeStatus status) {
    this.shared = shared;
    blockSize = status.fingerprint().blockSize();
    blockBytes = status.capacity().blockBytes();
    pools = status.pools().stream().map(Occupancy::new).toList();
  }

  /** False for a foreign worker. Its {@link #times} are a guess, so no limit is judged by them. */
  public boolean knowsItsTimes() {
    return ownTimes != null;
  }

  /** See {@link SharedTimes}. */
  public StepTimes times() {
    return ownTimes == null ? SharedTimes.ASSUMED : shared.inPlaceOf(ownTimes, probeMillis);
  }

  public NextStep nextStep(LatencyLimits limits) {
    if (nextStep == null || !nextStep.limits().equals(limits)) {
      if (ownTimes == null) {
        nextStep = NextStep.unknown(limits);
      } else {
        int queued = arrivals.queued(sequences());
        long tokens = Math.max(0, heldTokens() - arrivals.tokensOf(queued));
        nextStep = NextStep.of(ownTimes, maxRows, sequences() - queued, tokens, limits);
        backlog.slowedBy(
            nextStep.millisPerPromptToken() * maxRows / ownTimes.rowsMillis(maxRows, 0));
      }
    }
    return nextStep;
  }

  /**
   * What its streams add to an answer. It doubles as the pool fills, since a full pool preempts.
   */
  @SuppressWarnings("ReferenceEquality") // a report brings a new object
  public double crowdingMillis() {
    StepTimes times = times();
    if (crowdingTimes != times) {
      double added = times.stepMillis(sequences() + 1, heldTokens()) - times.stepMillis(1, 0);
      crowdingMillis = ANSWER_STEPS * Math.max(0, added) * (1 + fullness());
      crowdingTimes = times;
    }
    return crowdingMillis;
  }

  /** The sequence decodes here once its prompt has been computed, here or elsewhere. */
  public void expect(Claim claim) {
    arrivals.add(claim);
    changed();
  }

  public void joined(Claim claim) {
    arrivals.remove(claim);
    changed();
  }

  public Collection<Claim> claims() {
    return Collections.unmodifiableSet(claims);
  }

  public Backlog backlog() {
    return backlog;
  }

  /** Of this router. An attempt counts on its prefill node too for as long as it lasts. */
  public int attempts() {
    return attempts;
  }

  /** Of all routers. */
  public int sequences() {
    return attempts + othersSequences;
  }

  /** The share of the fullest pool that is held, from 0 to 1. */
  public double fullness() {
    double fullest = 0;
    for (Occupancy pool : pools) {
      fullest = Math.max(fullest, pool.fullness());
    }
    return fullest;
  }

  /** What its pools hold, in tokens of all layers. */
  public long heldTokens() {
    long bytes = 0;
    for (Occupancy pool : pools) {
      bytes += pool.heldBytes();
    }
    return bytes * blockSize / Math.max(1, blockBytes);
  }

  /** A router may always send one attempt, so that busier routers cannot starve it. */
  boolean hasRoomFor(int blocks) {
    boolean fits = hasPlace();
    for (Occupancy pool : pools) {
      fits &= pool.hasRoomFor(blocks);
    }
    return attempts == 0 || fits;
  }

  /** Whether larger requests owe this one more places than are being waited for already. */
  public boolean owesRoomTo(Origin origin) {
    return shares.owedTo(origin) > Math.max(0, sequences() - maxSequences);
  }

  boolean hasPlace() {
    return sequences() < maxSequences;
  }

  void add(Claim claim) {
    changed();
    claims.add(claim);
    shares.add(claim.origin());
    attempts++;
    pools.forEach(pool -> pool.add(claim.blocks()));
    peakAttempts = Math.max(peakAttempts, attempts);
  }

  void remove(Claim claim) {
    backlog.remove(claim);
    arrivals.remove(claim);
    if (claims.remove(claim)) {
      changed();
      shares.remove(claim.origin());
      attempts--;
      pools.forEach(pool -> pool.remove(claim.blocks()));
    }
  }

  void reported(NodeStatus status) {
    maxSequences = Math.min(MAX_ATTEMPTS, status.capacity().maxSequences());
    othersSequences = Math.max(0, status.running() + status.waiting() - peakAttempts);
    boolean allHoldTheirs = status.waiting() == 0 && status.running() >= attempts;
    List<PoolStatus> latest = status.pools();
    for (int i = 0; i < Math.min(pools.size(), latest.size()); i++) {
      pools.get(i).reported(latest.get(i).blocks(), allHoldTheirs);
    }
    peakAttempts = attempts;
    shares.reported(status.capacity().shares());
    Capacity capacity = status.capacity();
    ownTimes = capacity.stepTimes();
    if (ownTimes != null) {
      // A node that is avoided learns nothing, so after a while it counts as fast and gets tried.
      boolean tried = capacity.traffic().rates().get(1).prompts() > FADED_PROMPT_RATE;
      probeMillis = tried ? SharedTimes.probeMillis(ownTimes) : 0;
      shared.reported(this, ownTimes);
    }
    maxRows = Math.max(1, capacity.maxBatchTokens());
    backlog.reported(capacity.queuedPromptTokens(), times(), knowsItsTimes());
    changed();
  }

  private void changed() {
    nextStep = null;
    crowdingTimes = null;
  }
}
