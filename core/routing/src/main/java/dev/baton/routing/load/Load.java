package dev.baton.routing.load;

import dev.baton.protocol.NodeStatus;
import dev.baton.protocol.Origin;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * The attempts that a node has a part in, and the room that they take. Like the {@link Backlog} it
 * is this router's own count, corrected by each report.
 */
public final class Load {
  /** Each attempt holds a connection, whatever batch size its node claims. */
  public static final int MAX_ATTEMPTS = 4096;

  private final Set<Claim> claims = new LinkedHashSet<>();
  private final Backlog backlog;
  private final Shares shares = new Shares();
  private int attempts;
  private int peakAttempts;
  private int othersSequences;
  private int maxSequences;
  private long blocks;
  private long peakBlocks;
  private long totalBlocks;

  /** Positive for other routers' blocks and for answers' growth, negative for shared prefixes. */
  private long blockCorrection;

  Load(Pace pace) {
    backlog = new Backlog(pace);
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

  public long heldBlocks() {
    return Math.max(0, blocks + blockCorrection);
  }

  /** The share of the pool that is held, from 0 to 1. */
  public double fullness() {
    return Math.min(1, (double) heldBlocks() / Math.max(1, totalBlocks));
  }

  /** A router may always send one attempt, so that busier routers cannot starve it. */
  boolean hasRoomFor(int neededBlocks) {
    return attempts == 0 || (hasPlace() && heldBlocks() + neededBlocks <= totalBlocks);
  }

  /** Whether larger requests owe this one more places than are being waited for already. */
  public boolean owesRoomTo(Origin origin) {
    return shares.owedTo(origin) > Math.max(0, sequences() - maxSequences);
  }

  boolean hasPlace() {
    return sequences() < maxSequences;
  }

  void add(Claim claim) {
    claims.add(claim);
    shares.add(claim.origin());
    attempts++;
    blocks += claim.blocks();
    peakAttempts = Math.max(peakAttempts, attempts);
    peakBlocks = Math.max(peakBlocks, blocks);
  }

  void remove(Claim claim) {
    backlog.remove(claim);
    if (claims.remove(claim)) {
      shares.remove(claim.origin());
      attempts--;
      blocks -= claim.blocks();
    }
  }

  void reported(NodeStatus status) {
    maxSequences = Math.min(MAX_ATTEMPTS, status.capacity().maxSequences());
    totalBlocks = status.blocks().total();
    othersSequences = Math.max(0, status.running() + status.waiting() - peakAttempts);
    long held = (long) status.blocks().held() + status.blocks().quarantined();
    boolean allHoldTheirs = status.waiting() == 0 && status.running() >= attempts;
    blockCorrection =
        held < blocks && allHoldTheirs ? held - blocks : Math.max(0, held - peakBlocks);
    peakAttempts = attempts;
    peakBlocks = blocks;
    shares.reported(status.capacity().shares());
    backlog.reported(status.capacity().queuedPromptTokens());
  }
}
