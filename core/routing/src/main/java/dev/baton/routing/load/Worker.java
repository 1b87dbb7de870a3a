package dev.baton.routing.load;

import dev.baton.protocol.Fingerprint;
import dev.baton.protocol.Origin;
import dev.baton.protocol.PoolStatus;
import dev.baton.protocol.Role;
import dev.baton.routing.PoolKind;
import dev.baton.routing.cluster.Member;
import dev.baton.routing.cluster.Node;
import dev.baton.routing.index.NodeCache;
import dev.baton.routing.index.PromptHashes;
import java.util.BitSet;
import java.util.List;

/** One boot of a node, with all that placement knows of it. The router's lock guards it. */
public final class Worker {
  private final boolean foreign;
  private final int slot;

  private final Fingerprint fingerprint;
  private final int blockSize;
  private final List<PoolStatus> pools;
  private final NodeCache cache;
  private final Links.Row links;
  private final Load load;
  private final Health health;
  private Node node;
  private Member.State state = Member.State.DOWN;
  private long lastTurn;

  Worker(PoolKind kind, Node node, int slot, Links.Row links, Load load, Health health) {
    this.foreign = kind.isForeign();
    this.node = node;
    this.slot = slot;

    this.fingerprint = node.status().fingerprint();
    this.blockSize = fingerprint.blockSize();
    this.pools = node.status().pools();
    this.cache = new NodeCache(pools);
    this.links = links;
    this.load = load;
    this.health = health;
  }

  public Node node() {
    return node;
  }

  public String id() {
    return node.id();
  }

  /** A small number that no other worker has at the same time. */
  public int slot() {
    return slot;
  }

  public Role role() {
    return node.status().role();
  }

  public boolean isFlexible() {
    return node.status().roleStatus().isFlexible();
  }

  /** Whether the streams that it decodes should move to other nodes. */
  public boolean shedsStreams() {
    return state == Member.State.DRAINING || role() == Role.PREFILL;
  }

  public Member.State state() {
    return state;
  }

  public Fingerprint fingerprint() {
    return fingerprint;
  }

  public NodeCache cache() {
    return cache;
  }

  public Load load() {
    return load;
  }

  public Health health() {
    return health;
  }

  /** Lower for the node that was given an attempt longer ago. */
  public long lastTurn() {
    return lastTurn;
  }

  public int cachedTokens(PromptHashes prompt) {
    return cache.match(prompt) * prompt.blockSize();
  }

  /** Whether this decode node could start on a sequence at once. */
  public boolean hasRoomFor(int tokens) {
    // A foreign worker's blocks are a guess, so it is left to make a request wait for them.
    return load.hasRoomFor(blocksFor(tokens)) || (foreign && load.hasPlace());
  }

  /**
   * The prompt goes to this worker. A foreign one publishes no cache, so that is all there is to go
   * by.
   */
  public void sent(PromptHashes prompt) {
    if (foreign) {
      cache.assume(prompt);
    }
  }

  public boolean lendsTo(Worker decode) {
    return links.reaches(decode.slot);
  }

  /** Whether a link to the decode node is about to open: for the first time, or after a break. */
  public boolean isLinkingTo(Worker decode, long nowNanos) {
    return node.pairsWith(decode.node)
        && (links.hasJustBroken(nowNanos) || !decode.node.failsToReach(node));
  }

  public boolean lendsToAny(BitSet slots) {
    return links.reachesAny(slots);
  }

  /**
   * What the KV of a sequence's last tokens takes over the link to a node that this one {@link
   * #lendsTo}.
   */
  public double transferSeconds(Worker decode, int tokens) {
    double bytes = 0;
    for (PoolStatus pool : pools) {
      bytes += (double) pool.blockBytes() * pool.inWindow(tokens, blockSize);
    }
    return bytes / (blockSize * links.gbPerSecond(decode.slot) * 1e9);
  }

  public Claim claim(Origin origin, PromptHashes prompt, int tokens, long turn) {
    Claim claim =
        new Claim(this, origin, prompt, tokens, role() == Role.DECODE ? blocksFor(tokens) : 0);
    load.add(claim);
    lastTurn = turn;
    return claim;
  }

  void update(Node latest, Member.State now) {
    node = latest;
    state = now;
  }

  Links.Row links() {
    return links;
  }

  private int blocksFor(int tokens) {
    return tokens / blockSize + 1;
  }
}
