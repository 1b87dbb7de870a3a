package dev.baton.bench.sim.router;

import static java.util.Objects.requireNonNull;

import dev.baton.bench.sim.node.SimNode;
import dev.baton.bench.sim.node.World;
import dev.baton.bench.sim.world.Host;
import dev.baton.handoff.Cancellable;
import dev.baton.handoff.Outlet;
import dev.baton.protocol.Generation;
import dev.baton.protocol.Origin;
import dev.baton.protocol.Role;
import dev.baton.routing.AttemptLoop;
import dev.baton.routing.Move;
import dev.baton.routing.RoutedRequest;
import dev.baton.routing.Routing;
import dev.baton.routing.RoutingSettings;
import dev.baton.routing.cluster.Cluster;
import dev.baton.routing.cluster.Gate;
import dev.baton.routing.cluster.Member;
import dev.baton.routing.cluster.Node;
import dev.baton.routing.layout.LayoutPolicy;
import dev.baton.routing.placement.Rule;
import dev.baton.routing.roles.LayoutRule;
import dev.baton.routing.roles.Steerer;
import java.net.URI;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** One boot of a router. It decides nothing: its {@link Routing} does. */
public final class Router {
  private final Host host;
  private final World world;
  private final Routing routing;
  private final long bootNanos;
  private final Map<URI, Watch> watches = new LinkedHashMap<>();

  /** Starts to watch every node of the world. */
  public Router(String id, World world, RoutingSettings settings, Rule rule) {
    this(id, world, settings, rule, LayoutPolicy::choose);
  }

  public Router(String id, World world, RoutingSettings settings, Rule rule, LayoutRule layout) {
    this.world = world;
    host = new Host(id, world.timeline());
    bootNanos = host.nanos();
    routing = new Routing(SimNode.TOKENIZER, settings, host::nanos, _ -> Gate.NONE, rule);
    routing.list(world.urls(Role.PREFILL), world.urls(Role.DECODE));
    routing
        .roles()
        .connect(
            new Steerer(
                id,
                (peer, order) -> call(peer.url(), node -> node.service().order(order)),
                layout));
    routing.roles().onChange(_ -> host.after(0, this::wakeAll));
    for (Member member : routing.cluster().members()) {
      watches.put(member.url(), new Watch(this, routing, member.url()));
    }
    wakeAll();
    tick();
  }

  /** Serves a request. Cancelling it is the client hanging up. */
  public Cancellable submit(Generation request, Origin origin, Client client) {
    RoutedRequest routed = routing.open(request, origin, null);
    Dispatch dispatch = new Dispatch(this, routed, client);
    AttemptLoop loop = new AttemptLoop(routed, task -> host.after(0, task), dispatch, dispatch);
    loop.start();
    return loop::close;
  }

  public Host host() {
    return host;
  }

  public Duration age() {
    return Duration.ofNanos(host.nanos() - bootNanos);
  }

  public Routing routing() {
    return routing;
  }

  void wake(Node node) {
    requireNonNull(watches.get(node.url())).wake();
  }

  void wakeAll() {
    watches.values().forEach(Watch::wake);
  }

  <T> Cancellable stream(
      URI url, BiFunction<SimNode, Outlet<T>, Cancellable> route, Outlet<T> reader) {
    SimNode node = world.at(url);
    return world.network().stream(host, node.host(), out -> route.apply(node, out), reader);
  }

  <T> CompletableFuture<T> call(URI url, Function<SimNode, T> route) {
    SimNode node = world.at(url);
    Supplier<CompletableFuture<T>> answer =
        () -> CompletableFuture.completedFuture(route.apply(node));
    return world.network().call(host, node.host(), answer, Cluster.SILENCE_LIMIT);
  }

  /** A call whose outcome does not matter, since it is made again if nothing comes of it. */
  void post(URI url, Consumer<SimNode> route) {
    var _ =
        call(
            url,
            node -> {
              route.accept(node);
              return true;
            });
  }

  /** Goes on in an event of its own, where an exception ends the run and no future swallows it. */
  <T> void await(CompletableFuture<T> future, Consumer<T> then) {
    var _ = future.whenComplete((_, _) -> host.after(0, () -> then.accept(future.join())));
  }

  private void tick() {
    for (Move move : routing.tick()) {
      post(move.url(), node -> node.service().puller().requestYield(move.attemptId()));
    }
    host.after(Routing.TICK, this::tick);
  }
}
