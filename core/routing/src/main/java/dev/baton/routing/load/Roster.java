package dev.baton.routing.load;

import dev.baton.protocol.NodeState;
import dev.baton.protocol.NodeStatus;
import dev.baton.protocol.Peer;
import dev.baton.protocol.Role;
import dev.baton.routing.PoolKind;
import dev.baton.routing.cluster.Gate;
import dev.baton.routing.cluster.Member;
import dev.baton.routing.cluster.Node;
import java.net.URI;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;

/** The workers, kept up to date as members change, so that a request only reads them. */
public final class Roster {
  private final PoolKind kind;
  private final Function<Peer, Gate> gates;
  private final Map<URI, Worker> byUrl = new LinkedHashMap<>();
  private final List<Worker> prefills = new ArrayList<>();
  private final List<Worker> decodes = new ArrayList<>();
  private final BitSet slots = new BitSet();
  private final Links links = new Links();
  private final SharedTimes times = new SharedTimes();
  private volatile int blockSize;

  public Roster(PoolKind kind, Function<Peer, Gate> gates) {
    this.kind = kind;
    this.gates = gates;
  }

  public PoolKind kind() {
    return kind;
  }

  public Optional<Worker> at(URI url) {
    return Optional.ofNullable(byUrl.get(url));
  }

  /** In every state. */
  public List<Worker> of(Role role) {
    return role == Role.PREFILL ? prefills : decodes;
  }

  public Collection<Worker> all() {
    return byUrl.values();
  }

  /** Of the decode node that was first to be ready, among those that still are; else the last. */
  public OptionalInt blockSize() {
    int size = blockSize;
    return size > 0 ? OptionalInt.of(size) : OptionalInt.empty();
  }

  public long indexBytes() {
    return byUrl.values().stream().mapToLong(worker -> worker.cache().bytes()).sum();
  }

  /** Follows a change to the member, and tells whether a worker went down or was replaced. */
  public boolean follow(Member member, long nowNanos) {
    Worker known = byUrl.get(member.url());
    Node node = member.ifUp().orElse(null);
    boolean wasUp = known != null && known.state() != Member.State.DOWN;
    if (known != null && !isSameBoot(known, member)) {
      remove(member.url());
    }
    Worker worker = byUrl.get(member.url());
    if (node != null) {
      update(worker == null ? add(node, nowNanos) : worker, node, member.state());
    } else if (worker != null) {
      worker.update(worker.node(), Member.State.DOWN);
      if (wasUp && member.status() != null && member.status().state() == NodeState.FAULTY) {
        worker.health().engineFailed(nowNanos);
      }
    }
    decodes.stream()
        .filter(decode -> decode.state() == Member.State.READY)
        .findFirst()
        .ifPresent(decode -> blockSize = decode.fingerprint().blockSize());
    return known != null && wasUp && known.state() == Member.State.DOWN;
  }

  /** Takes in the status that the worker has just been updated with. */
  public void answered(Worker worker, long askedNanos, long nowNanos) {
    worker.health().answered(askedNanos, nowNanos);
    worker.load().reported(worker.node().status());
    links.reported(worker.slot(), worker.node().status(), nowNanos);
  }

  public void checkForStalls(long nowNanos, boolean routerPaused) {
    byUrl.values().forEach(worker -> worker.health().checkForStall(nowNanos, routerPaused));
  }

  public void remove(URI url) {
    Worker worker = byUrl.remove(url);
    if (worker != null) {
      worker.update(worker.node(), Member.State.DOWN);
      of(worker.role()).remove(worker);
      slots.clear(worker.slot());
      times.left(worker.load());
      links.closeAll(worker.slot());
      links.abandon(worker.links());
      worker.health().gate().close();
    }
  }

  /** A worker whose role changes stays the same, with its bookings, cache, links and health. */
  private void update(Worker worker, Node node, Member.State state) {
    Role was = worker.role();
    worker.update(node, state);
    if (worker.role() != was) {
      of(was).remove(worker);
      of(worker.role()).add(worker);
    }
  }

  private static boolean isSameBoot(Worker worker, Member member) {
    NodeStatus status = member.status();
    return status != null
        && worker.id().equals(status.id())
        && worker.fingerprint().equals(status.fingerprint());
  }

  private Worker add(Node node, long nowNanos) {
    int slot = slots.nextClearBit(0);
    slots.set(slot);
    Health health = new Health(gates.apply(node.peer()), nowNanos);
    Worker worker =
        new Worker(
            kind, node, slot, links.adopt(node.status()), new Load(times, node.status()), health);
    byUrl.put(node.url(), worker);
    of(worker.role()).add(worker);
    return worker;
  }
}
