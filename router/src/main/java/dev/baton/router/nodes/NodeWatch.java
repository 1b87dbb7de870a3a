package dev.baton.router.nodes;

import dev.baton.protocol.NodeStatus;
import dev.baton.routing.Routing;
import dev.baton.routing.cluster.Member;
import dev.baton.routing.roles.RoleChange;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Keeps a {@link NodePoller} on every member of the cluster. */
public final class NodeWatch implements AutoCloseable {
  /** How long an operator waits for a slow node before seeing its last status instead. */
  private static final Duration REFRESH_DEADLINE = Duration.ofSeconds(3);

  private final Routing routing;
  private final Control client;
  private final Rollout rollout;
  private final ChangeLog changes;
  private final Map<URI, NodePoller> pollers = new ConcurrentHashMap<>();

  public NodeWatch(Routing routing, Control client) {
    this.routing = routing;
    this.client = client;
    this.rollout = new Rollout(routing.cluster());
    this.changes = new ChangeLog(routing.cluster(), rollout);
    routing.roles().onChange(this::followRole);
  }

  /** Starts watching new members, and stops watching those that routing has forgotten. */
  public synchronized void followMembers() {
    Set<URI> members =
        routing.cluster().members().stream().map(Member::url).collect(Collectors.toSet());
    for (URI url : List.copyOf(pollers.keySet())) {
      if (!members.remove(url)) {
        Objects.requireNonNull(pollers.remove(url)).close();
        client.forget(url);
        changes.left(url);
      }
    }
    for (URI url : members) {
      NodePoller poller = new NodePoller(url, routing, client, this::review);
      pollers.put(url, poller);
      poller.start();
    }
  }

  /** The oldest first. Several are a rollout, and foreign workers have none. */
  public List<ServingRevision> revisions() {
    return rollout.review();
  }

  /** Asks every node now. */
  public Mono<Void> refresh() {
    return Flux.fromIterable(pollers.values())
        .flatMap(NodePoller::poll, Integer.MAX_VALUE)
        .take(REFRESH_DEADLINE)
        .then();
  }

  /** Asks one node now. */
  public Mono<Void> refresh(URI url) {
    return Mono.justOrEmpty(pollers.get(url)).flatMap(NodePoller::poll).take(REFRESH_DEADLINE);
  }

  /** Routing has heard the node's answer by the time that it is signalled. */
  public Mono<NodeStatus> command(URI url, Command command) {
    return Mono.justOrEmpty(pollers.get(url)).flatMap(poller -> poller.command(command));
  }

  /** For when a stream has shown that the node's last status is out of date. */
  public void wake(URI url) {
    Optional.ofNullable(pollers.get(url)).ifPresent(NodePoller::wake);
  }

  /** In a cluster too large to link every pair ahead, a new role needs introductions. */
  private void followRole(RoleChange change) {
    ChangeLog.report(change);
    pollers.values().forEach(NodePoller::wake);
  }

  /** A draining node's streams can move only once its peers have been introduced to it. */
  private void review(URI url) {
    if (changes.review(url).filter(member -> member.state() == Member.State.DRAINING).isPresent()) {
      pollers.values().forEach(NodePoller::wake);
    }
  }

  @Override
  public synchronized void close() {
    pollers.values().forEach(NodePoller::close);
  }
}
