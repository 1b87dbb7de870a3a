package dev.baton.routing;

import dev.baton.protocol.CacheEvent;
import dev.baton.protocol.Generation;
import dev.baton.protocol.NodeStatus;
import dev.baton.protocol.Origin;
import dev.baton.protocol.Peer;
import dev.baton.routing.cluster.Cluster;
import dev.baton.routing.cluster.Fitness;
import dev.baton.routing.cluster.Gate;
import dev.baton.routing.cluster.Member;
import dev.baton.routing.cluster.Membership;
import dev.baton.routing.failover.AttemptLedger;
import dev.baton.routing.failover.Ledger;
import dev.baton.routing.failover.RelayLedger;
import dev.baton.routing.index.PromptHashes;
import dev.baton.routing.load.Roster;
import dev.baton.routing.load.Worker;
import dev.baton.routing.placement.Demand;
import dev.baton.routing.placement.Placer;
import dev.baton.routing.placement.PredictedTime;
import dev.baton.routing.placement.Rule;
import dev.baton.routing.placement.Site;
import dev.baton.routing.roles.RoleController;
import java.net.URI;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A router's decisions. The caller tells it what discovery and the nodes say, calls {@link #tick},
 * and carries out what comes back. It has no thread of its own, and futures complete on the thread
 * whose call decided them. Thread-safe.
 */
public final class Routing {
  /** How often to call {@link #tick}. */
  public static final Duration TICK = Duration.ofMillis(50);

  /** A longer gap between ticks means that the router was held up, and heard nobody. */
  private static final Duration OWN_PAUSE = Duration.ofSeconds(1);

  private final Monitor monitor;
  private final Membership membership;
  private final Cluster cluster;
  private final Roster roster;
  private final Placer placer;
  private final AdmissionQueue queue;
  private final Evacuator evacuator;
  private final Roles roles;
  private final AtomicLong arrivals = new AtomicLong();
  private long lastTickNanos;

  public Routing(
      String tokenizerDigest,
      RoutingSettings settings,
      LongSupplier nanoClock,
      Function<Peer, Gate> gates) {
    this(tokenizerDigest, settings, nanoClock, gates, new PredictedTime());
  }

  public Routing(
      String tokenizerDigest,
      RoutingSettings settings,
      LongSupplier nanoClock,
      Function<Peer, Gate> gates,
      Rule rule) {
    this(PoolKind.BATON, new Fitness(tokenizerDigest, null), settings, nanoClock, gates, rule);
  }

  /** Refuses the nodes of any other model. */
  public Routing(
      Fitness fitness,
      RoutingSettings settings,
      LongSupplier nanoClock,
      Function<Peer, Gate> gates) {
    this(PoolKind.BATON, fitness, settings, nanoClock, gates, new PredictedTime());
  }

  /** For foreign workers, whose fingerprints give their kind in place of a tokenizer. */
  public Routing(
      PoolKind kind, RoutingSettings settings, LongSupplier nanoClock, Function<Peer, Gate> gates) {
    this(kind, new Fitness(kind.toString(), null), settings, nanoClock, gates, new PredictedTime());
  }

  private Routing(
      PoolKind kind,
      Fitness fitness,
      RoutingSettings settings,
      LongSupplier nanoClock,
      Function<Peer, Gate> gates,
      Rule rule) {
    monitor = new Monitor(nanoClock);
    membership = new Membership(fitness);
    cluster = new Cluster(membership);
    roster = new Roster(kind, gates);
    placer = new Placer(roster, settings.disaggregation(), rule);
    roles =
        new Roles(
            monitor, cluster, new RoleController(roster, settings.disaggregation()), this::heard);
    queue =
        new AdmissionQueue(
            monitor,
            placer,
            settings,
            () -> membership.awaitsFirstAnswer() || roles.isFillingRole());
    evacuator = new Evacuator(queue, placer);
    lastTickNanos = monitor.now();
  }

  public Cluster cluster() {
    return cluster;
  }

  public Roles roles() {
    return roles;
  }

  /** Of a pool whose every address is listed for a role. */
  public void list(Collection<URI> prefillUrls, Collection<URI> decodeUrls) {
    list(prefillUrls, decodeUrls, List.of());
  }

  /**
   * A node that is no longer listed takes no new work, and is a member until its attempts end. The
   * role that an address is listed for counts only until its node has answered.
   */
  public void list(
      Collection<URI> prefillUrls, Collection<URI> decodeUrls, Collection<URI> nodeUrls) {
    monitor.run(() -> {
      membership.list(prefillUrls, decodeUrls, nodeUrls);
      placer.prefillsListed(membership.listsPrefill());
      cluster.members().forEach(this::follow);
      forgetUnlisted();
      queue.serve();
    });
  }

  /** Until joins are no longer expected, requests wait for nodes and no role is changed. */
  public void expectJoins(boolean expected) {
    monitor.run(() -> membership.expectJoins(expected));
  }

  public void heard(URI url, NodeStatus status, long askedNanos) {
    monitor.run(() ->
        update(url, () -> membership.heard(url, status, askedNanos))
            .ifPresent(member -> {
              member
                  .ifUp()
                  .flatMap(_ -> roster.at(url))
                  .ifPresent(worker -> roster.answered(worker, askedNanos, monitor.now()));
              queue.serve();
            }));
  }

  /** Nothing listens at the address. */
  public void refused(URI url, long askedNanos) {
    unfit(url, "it refuses connections", askedNanos);
  }

  /** Whatever is at the address is of no use, for a reason that waiting will not remove. */
  public void unfit(URI url, String reason, long askedNanos) {
    monitor.run(() -> update(url, () -> membership.unfit(url, reason, askedNanos)));
  }

  /**
   * A status request got no usable answer. It is forgiven in a node that is up, if that still sends
   * tokens or the router itself was not listening.
   */
  public void missed(URI url, String reason, long askedNanos) {
    monitor.run(() -> {
      long now = monitor.now();
      if (roster.at(url).filter(worker -> isExcused(worker, now)).isEmpty()) {
        update(url, () -> membership.missed(url, reason, askedNanos, now));
      }
    });
  }

  /** Takes the next event of a node's cache stream. If this is false, subscribe again. */
  public boolean cached(URI url, CacheEvent event) {
    return monitor.call(() ->
        roster
            .at(url)
            .filter(worker -> worker.id().equals(event.nodeId()))
            .map(worker -> worker.cache().apply(event))
            .orElse(false));
  }

  /**
   * Ends overdue waits, leaves frozen nodes and sends role orders. Returns the attempts that should
   * be yielded.
   */
  public List<Move> tick() {
    return monitor.call(() -> {
      long now = monitor.now();
      roster.checkForStalls(now, isHeldUp(now));
      lastTickNanos = now;
      roles.review(() -> !membership.awaitsFirstAnswer());
      List<Move> moves = evacuator.review(now);
      forgetUnlisted();
      queue.serveAndExpire();
      return moves;
    });
  }

  /**
   * Hashes the prompt, outside the lock, for a request that the caller must close.
   *
   * @param site where an earlier choice of the same prompt has left its blocks
   */
  public RoutedRequest open(Generation request, Origin origin, @Nullable Site site) {
    OptionalInt blockSize = roster.blockSize();
    PromptHashes prompt = site == null ? PromptHashes.NONE : site.prompt();
    if (prompt.blocks() == 0 && blockSize.isPresent()) {
      prompt = PromptHashes.of(request, blockSize.getAsInt());
    }
    Ledger ledger = new AttemptLedger(request, queue.settings().maxAttempts());
    return new RoutedRequest(queue, ledger, prompt, origin, arrivals.getAndIncrement(), site);
  }

  /**
   * The same, for a request that foreign workers answer, with an estimate of its prompt's length.
   * See {@link dev.baton.routing.placement.Demand} for {@code pinnedTo}.
   */
  public RoutedRequest openRelayed(
      PromptHashes prompt, int tokens, @Nullable URI pinnedTo, Origin origin) {
    Ledger ledger = new RelayLedger(tokens, pinnedTo, queue.settings().maxAttempts());
    return new RoutedRequest(queue, ledger, prompt, origin, arrivals.getAndIncrement(), null);
  }

  /** See {@link Placer#obstacle}. */
  public Optional<String> obstacle() {
    return monitor.call(() -> placer.obstacle(monitor.now()));
  }

  /** Whether a new request's prompt must be computed on a prefill node. */
  public boolean handsOver() {
    return monitor.call(() -> placer.mustBeRemote(Demand.LEAST));
  }

  /** See {@link Placer#contextLimit}. */
  public OptionalInt contextLimit() {
    return monitor.call(placer::contextLimit);
  }

  /** Whether the node has been silent for so long that work goes to any other. */
  public boolean isStalled(URI url) {
    return monitor.call(() -> roster.at(url).filter(w -> w.health().isStalled()).isPresent());
  }

  /** The choices that wait for a node. */
  public int queued() {
    return monitor.call(queue::queued);
  }

  public long indexBytes() {
    return monitor.call(roster::indexBytes);
  }

  private Optional<Member> update(URI url, Supplier<Optional<Member>> change) {
    Member before = cluster.find(url).orElse(null);
    Optional<Member> changed = change.get();
    if (before != null && changed.isPresent()) {
      Member after = changed.get();
      follow(after);
      roles.follow(before, after);
      if (before.role() != after.role()) {
        placer.prefillsListed(membership.listsPrefill());
      }
    }
    return changed;
  }

  private void follow(Member member) {
    if (roster.follow(member, monitor.now())) {
      evacuator.abandonDownNodes(monitor.now());
    }
  }

  private boolean isHeldUp(long nowNanos) {
    return nowNanos - lastTickNanos > OWN_PAUSE.toNanos();
  }

  private boolean isExcused(Worker worker, long nowNanos) {
    return worker.state() != Member.State.DOWN
        && (!worker.health().isSilent(nowNanos) || isHeldUp(nowNanos));
  }

  private void forgetUnlisted() {
    for (Member member : cluster.members()) {
      URI url = member.url();
      if (!member.listed() && roster.at(url).filter(w -> w.load().attempts() > 0).isEmpty()) {
        membership.forget(url);
        roster.remove(url);
      }
    }
  }
}
