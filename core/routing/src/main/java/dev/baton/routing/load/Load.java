package dev.baton.routing.load;

import dev.baton.protocol.NodeStatus;
import dev.baton.protocol.Origin;
import dev.baton.protocol.PoolStatus;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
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
  private final List<Occupancy> pools;

  Load(Pace pace, List<PoolStatus> pools) {
    backlog = new Backlog(pace);
    this.pools = pools.stream().map(Occupancy::new).toList();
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

  long heldBytes() {
    long bytes = 0;
    for (Occupancy pool : pools) {
      bytes += pool.heldBytes();
    }
    return bytes;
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
    claims.add(claim);
    shares.add(claim.origin());
    attempts++;
    pools.forEach(pool -> pool.add(claim.blocks()));
    peakAttempts = Math.max(peakAttempts, attempts);
  }

  void remove(Claim claim) {
    backlog.remove(claim);
    if (claims.remove(claim)) {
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
    backlog.reported(status.capacity().queuedPromptTokens());
  }
}
