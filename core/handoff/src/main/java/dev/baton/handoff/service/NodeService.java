package dev.baton.handoff.service;

import static java.util.Objects.requireNonNull;

import dev.baton.engine.Engine;
import dev.baton.engine.EngineStats;
import dev.baton.engine.agent.Agent;
import dev.baton.handoff.Cancellable;
import dev.baton.handoff.HandoffSide;
import dev.baton.handoff.NodeHealth;
import dev.baton.handoff.NodeRole;
import dev.baton.handoff.Outlet;
import dev.baton.handoff.lend.Lender;
import dev.baton.handoff.pull.Lenders;
import dev.baton.handoff.pull.PullContext;
import dev.baton.handoff.pull.Puller;
import dev.baton.protocol.AttemptId;
import dev.baton.protocol.CacheEvent;
import dev.baton.protocol.Failure;
import dev.baton.protocol.GenerationEvent.Failed;
import dev.baton.protocol.NodeState;
import dev.baton.protocol.NodeStatus;
import dev.baton.protocol.Role;
import dev.baton.protocol.TransferState;
import dev.baton.protocol.lease.LenderCard;
import dev.baton.protocol.role.RoleAnswer;
import dev.baton.protocol.role.RoleOrder;
import dev.baton.transfer.SignalUse;
import dev.baton.transfer.Transfer;
import dev.baton.transfer.TransferStatus;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Everything that a node's routes call, and the agent of its hand-off thread, which is behind
 * {@code mailbox}. Any thread may call the other public methods, and none waits for the engine.
 */
public final class NodeService implements Agent {
  /** Far more routers than share a cluster. Each costs the engine a call for every change. */
  static final int MAX_CACHE_WATCHERS = 256;

  private final Identity self;
  private final Engine engine;
  private final Transfer transfer;

  private final Executor mailbox;
  private final InstantSource clock;
  private final NodeHealth health;
  private final NodeRole role;
  private final LenderCard card;
  private final Lender lender;
  private final @Nullable Puller puller;
  private final List<HandoffSide> sides;
  private final Set<Outlet<CacheEvent>> cacheWatchers = ConcurrentHashMap.newKeySet();
  private final Departure departure;

  /** A node that is pinned to prefill borrows from nobody, so its {@code lenders} are null. */
  public NodeService(
      Identity self,
      Engine engine,
      Transfer transfer,
      @Nullable Lenders lenders,
      NodeLimits limits,
      Executor mailbox,
      InstantSource clock) {
    this.self = self;
    this.engine = engine;
    this.transfer = transfer;

    this.mailbox = mailbox;
    this.clock = clock;
    health = new NodeHealth(engine, limits.pass(), clock);
    role = new NodeRole(self.pinnedRole(), InstantSource.offset(clock, self.calendarOffset()));
    departure = new Departure(health, limits.drain());
    card = new LenderCard(self.id(), self.pinnedRole(), self.fingerprint(), transfer.card());
    lender = new Lender(card, engine, health, role, limits.handoff().leaseTerm(), mailbox, clock);
    if (lenders == null) {
      puller = null;
      sides = List.of(lender);
    } else {
      PullContext context =
          new PullContext(self.fingerprint(), engine, lenders, limits.handoff(), mailbox, clock);
      puller = new Puller(self.id(), context, health, role, transfer);
      sides = List.of(lender, puller);
    }
  }

  public LenderCard card() {
    return card;
  }

  public Lender lender() {
    return lender;
  }

  public Puller puller() {
    return requireNonNull(puller, "a prefill node pulls nothing");
  }

  public void cordon(boolean cordoned) {
    health.cordon(cordoned);
  }

  /** Refuses new orders from now on. Routers move the streams, or they end in place. */
  public void drain() {
    health.drain();
    mailbox.execute(this::beginDrain);
  }

  /** A node that turns to prefill tells its streams, and routers move them as in a drain. */
  public RoleAnswer order(RoleOrder order) {
    Optional<String> refusal = unfitFor(order).or(() -> role.obey(order));
    if (refusal.isEmpty()
        && order instanceof RoleOrder.Change change
        && change.role() == Role.PREFILL) {
      mailbox.execute(puller()::stopPulling);
    }
    return new RoleAnswer(status(), refusal.orElse(null));
  }

  /** Completes when the process should end. */
  public CompletableFuture<Exit> exit() {
    return departure.exit();
  }

  public NodeState state() {
    return health.state();
  }

  /** Streams the prefix cache's content and then its changes. */
  public Cancellable watchCache(Outlet<CacheEvent> router) {
    if (cacheWatchers.size() >= MAX_CACHE_WATCHERS) {
      router.close();
      return () -> {};
    }
    cacheWatchers.add(router);
    Runnable unwatch = engine.watchCache(self.id(), router::send);
    return () -> {
      cacheWatchers.remove(router);
      unwatch.run();
    };
  }

  public NodeStatus status() {
    EngineStats stats = engine.stats();
    NodeState state = health.state();
    return new NodeStatus(
        self.id(),
        role.status(),
        self.pid(),
        self.device(),
        self.fingerprint(),
        engine.limits().maxModelLength(),
        stats.running(),
        stats.waiting(),
        stats.blocks(),
        stats.promptTokensComputed(),
        stats.tokensGenerated(),
        describe(transfer.status()),
        puller == null ? List.of() : puller.links(),
        state,
        state == NodeState.FAULTY ? health.fault().orElse("the engine was stuck") : null,
        lender.open(),
        stats.capacity(),
        stats.drafts(),
        engine.kernelFallback(),
        self.model(),
        self.hardware(),
        stats.counts());
  }

  @Override
  public boolean work() {
    Instant now = clock.instant();
    // An engine that hangs tells nobody, and one that has stopped does not hear of later orders.
    health.fault().ifPresent(reason -> abort(attempt -> new Failed(blame(attempt), reason)));
    sides.forEach(side -> side.advance(now));
    departure.advance(now, isIdle());
    return false;
  }

  @Override
  public void stop(String reason) {
    health.stop(reason);
    abort(_ -> new Failed(Failure.NODE, reason));
  }

  private Optional<String> unfitFor(RoleOrder order) {
    if (!order.nodeId().equals(self.id())) {
      return Optional.of("it has restarted as " + self.id());
    }
    NodeState state = health.state();
    return state == NodeState.DRAINING || state == NodeState.FAULTY
        ? Optional.of("it is " + state)
        : Optional.empty();
  }

  private void beginDrain() {
    if (departure.beginDrain(clock.instant()) && puller != null) {
      puller.announceDrain();
    }
  }

  /** A yielded sequence is on neither side any more, but the engine counts it as running. */
  private boolean isIdle() {
    return sides.stream().allMatch(side -> side.open() == 0) && engine.stats().running() == 0;
  }

  private Failure blame(AttemptId attempt) {
    return engine.pass().map(pass -> pass.causeFor(attempt)).orElse(Failure.NODE);
  }

  private void abort(Function<AttemptId, Failed> failure) {
    sides.forEach(side -> side.abort(failure));
  }

  private static TransferState describe(TransferStatus status) {
    SignalUse use = status.signals();
    return new TransferState(
        status.provider().toString(),
        status.userOptions(),
        new TransferState.Signals(
            use.size(), use.inUse(), use.peak(), use.waited().toNanos() / 1e9));
  }
}
