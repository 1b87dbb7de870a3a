package dev.baton.routing;

import dev.baton.protocol.NodeStatus;
import dev.baton.protocol.Role;
import dev.baton.protocol.role.RoleAnswer;
import dev.baton.protocol.role.RoleStatus.Source;
import dev.baton.routing.cluster.Cluster;
import dev.baton.routing.cluster.Member;
import dev.baton.routing.cluster.Node;
import dev.baton.routing.layout.LayoutPolicy;
import dev.baton.routing.roles.Directive;
import dev.baton.routing.roles.RoleChange;
import dev.baton.routing.roles.RoleController;
import dev.baton.routing.roles.RoleTransport;
import dev.baton.routing.roles.Steerer;
import java.net.URI;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A router's part in its nodes' roles: the cluster's orders, an operator's, and their record.
 * Thread-safe.
 */
public final class Roles {

  /** More than an operator reads, and hours of a cluster that follows its traffic. */
  static final int MAX_CHANGES = 100;

  /** An operator's order is sent again if another has come between. */
  private static final int MAX_TRIES = 3;

  /** {@link Routing#heard}. */
  interface StatusSink {
    void heard(URI url, NodeStatus status, long askedNanos);
  }

  private final Monitor monitor;
  private final Cluster cluster;
  private final RoleController controller;
  private final StatusSink sink;
  private final Deque<RoleChange> changes = new ArrayDeque<>();
  private final List<Consumer<RoleChange>> listeners = new CopyOnWriteArrayList<>();

  private volatile @Nullable Steerer steerer;

  Roles(Monitor monitor, Cluster cluster, RoleController controller, StatusSink sink) {
    this.monitor = monitor;
    this.cluster = cluster;
    this.controller = controller;
    this.sink = sink;
  }

  /**
   * Until this is called the router follows roles, and changes none.
   *
   * @param routerId which no other router has
   */
  public void connect(String routerId, RoleTransport transport) {
    connect(new Steerer(routerId, transport, LayoutPolicy::choose));
  }

  public void connect(Steerer self) {
    steerer = self;
  }

  /** An operator's order. The node keeps the role until {@link #release}, or a takeover. */
  public CompletableFuture<RoleAnswer> set(URI url, Role role) {
    return command(url, role, MAX_TRIES);
  }

  /** Gives the node back to the cluster, in the role that it has. */
  public CompletableFuture<RoleAnswer> release(URI url) {
    return command(url, null, MAX_TRIES);
  }

  /** The latest that this router has seen, newest first. */
  public List<RoleChange> changes() {
    return monitor.call(() -> List.copyOf(changes));
  }

  public void onChange(Consumer<RoleChange> listener) {
    listeners.add(listener);
  }

  /** For use under the lock, as are the next two. */
  void follow(Member before, Member after) {
    controller
        .follow(before, after, monitor.now())
        .ifPresent(change -> {
          changes.addFirst(change);
          if (changes.size() > MAX_CHANGES) {
            changes.removeLast();
          }
          monitor.later(() -> listeners.forEach(listener -> listener.accept(change)));
        });
  }

  void review(BooleanSupplier heardAll) {
    Steerer self = steerer;
    if (self != null) {
      for (Directive directive : controller.review(self, heardAll, monitor.now())) {
        monitor.later(() -> {
          var _ = send(self, directive); // one that is lost is decided afresh
        });
      }
    }
  }

  boolean isFillingRole() {
    return steerer != null && controller.isFillingRole();
  }

  private CompletableFuture<RoleAnswer> command(URI url, @Nullable Role role, int tries) {
    Steerer self = steerer;
    Node node = cluster.find(url).flatMap(Member::ifUp).orElse(null);
    if (self == null || node == null) {
      String why =
          node == null ? "the node is down" : "only Baton's own nodes can change their role";
      return CompletableFuture.failedFuture(new IllegalStateException(why));
    }
    if (role == null && node.status().roleStatus().source() == Source.CLUSTER) {
      // An order would replace the reason for its role, and hold the layout still for a while.
      return CompletableFuture.completedFuture(new RoleAnswer(node.status(), null));
    }
    Optional<String> objection =
        role == null ? Optional.empty() : monitor.call(() -> controller.objection(node, role));
    if (objection.isPresent()) {
      return CompletableFuture.completedFuture(new RoleAnswer(node.status(), objection.get()));
    }
    Directive directive =
        role == null
            ? Directive.change(
                node,
                node.status().role(),
                Source.CLUSTER,
                "an operator gave it back to the cluster")
            : Directive.change(node, role, Source.OPERATOR, "an operator set it");
    long epoch = node.status().roleStatus().epoch();
    return send(self, directive)
        .thenCompose(answer ->
            answer.refusal() != null && answer.status().roleStatus().epoch() > epoch && tries > 1
                ? command(url, role, tries - 1)
                : CompletableFuture.completedFuture(answer));
  }

  private CompletableFuture<RoleAnswer> send(Steerer self, Directive directive) {
    long asked = monitor.now();
    return self.transport()
        .send(directive.node(), directive.order())
        .thenApply(answer -> {
          sink.heard(directive.node().url(), answer.status(), asked);
          monitor.run(() -> controller.answered(directive.order()));
          return answer;
        });
  }
}
