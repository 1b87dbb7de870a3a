package dev.baton.router.admin;

import dev.baton.protocol.NodeStatus;
import dev.baton.protocol.Role;
import dev.baton.router.api.Replies;
import dev.baton.router.error.ApiException;
import dev.baton.router.intake.Bodies;
import dev.baton.router.nodes.Breakers;
import dev.baton.router.nodes.Command;
import dev.baton.router.nodes.NodeClient;
import dev.baton.router.pool.Pool;
import dev.baton.router.pool.Pools;
import dev.baton.router.request.Limits;
import dev.baton.routing.Roles;
import dev.baton.routing.cluster.Member;
import java.net.URI;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.springframework.http.HttpStatus;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Shows the cluster, and passes an operator's commands to its nodes. */
@RestController
final class AdminRoutes {
  private final Pools pools;
  private final Bodies bodies;
  private final Limits limits;
  private final Views views;

  AdminRoutes(Pools pools, Bodies bodies, Limits limits, Breakers breakers) {
    this.pools = pools;
    this.bodies = bodies;
    this.limits = limits;
    this.views = new Views(pools, breakers);
  }

  @GetMapping("/admin/cluster")
  Mono<Void> cluster(ServerHttpResponse response) {
    return Flux.fromIterable(pools.all())
        .flatMap(pool -> pool.watch().refresh())
        .then(Mono.defer(() -> Replies.json(response, views.cluster())));
  }

  @PostMapping("/admin/nodes/{id}/{verb:drain|cordon|uncordon}")
  Mono<Void> command(
      @PathVariable String id, @PathVariable String verb, ServerHttpResponse response) {
    Command command = Command.valueOf(verb.toUpperCase(Locale.ROOT));
    return act(id, response, (pool, member) -> send(pool, member, command));
  }

  @PostMapping("/admin/nodes/{id}/role")
  Mono<Void> role(@PathVariable String id, ServerHttpRequest request, ServerHttpResponse response) {
    return bodies.receive(
        request,
        body -> {
          Optional<Role> role = RoleRequest.read(body, limits);
          return poolOf(id)
              .watch()
              .refresh() // whether a role can be spared depends on all nodes
              .then(act(id, response, (pool, member) -> send(pool, member, role)));
        });
  }

  /** The node is asked who it is first, so that a command never reaches its replacement. */
  private Mono<Void> act(
      String id, ServerHttpResponse response, BiFunction<Pool, Member, Mono<NodeStatus>> action) {
    Pool pool = poolOf(id);
    Supplier<Member> member = () -> find(pool, id).orElseThrow(() -> unknown(id));
    return pool.watch()
        .refresh(member.get().url())
        .then(Mono.defer(() -> action.apply(pool, member.get())))
        .then(Mono.defer(() -> Replies.json(response, views.node(pool, member.get()))));
  }

  /** Two selectors may list one node, which is then down in the pool of the other model. */
  private Pool poolOf(String id) {
    return pools.all().stream()
        .filter(pool -> find(pool, id).isPresent())
        .max(Comparator.comparing(pool -> find(pool, id).flatMap(Member::ifUp).isPresent()))
        .orElseThrow(() -> unknown(id));
  }

  private static Optional<Member> find(Pool pool, String id) {
    return pool.routing().cluster().members().stream()
        .filter(member -> id.equals(member.id()))
        .findAny();
  }

  private static Mono<NodeStatus> send(Pool pool, Member member, Command command) {
    if (command == Command.DRAIN && pool.settings().kind().isForeign()) {
      return conflict(
          "Only Baton's nodes can hand their streams over. Cordon this one, and stop it once it is idle.");
    }
    if (member.state() == Member.State.DOWN) {
      return down(member);
    }
    if (member.state() == Member.State.DRAINING && command != Command.DRAIN) {
      return conflict("The node is draining, which cannot be undone.");
    }
    return pool.watch().command(member.url(), command).onErrorMap(AdminRoutes::unanswered);
  }

  /** With no role, it gives the node back to the cluster. */
  private static Mono<NodeStatus> send(Pool pool, Member member, Optional<Role> role) {
    if (pool.settings().kind().isForeign()) {
      return conflict("Only Baton's nodes can change their role. Restart this one in the other.");
    }
    if (member.state() == Member.State.DOWN) {
      return down(member);
    }
    Roles roles = pool.routing().roles();
    URI url = member.url();
    return Mono.fromFuture(role.isPresent() ? roles.set(url, role.get()) : roles.release(url), true)
        .onErrorMap(AdminRoutes::unanswered)
        .flatMap(answer ->
            answer.refusal() == null
                ? Mono.just(answer.status())
                : conflict("The node's role stays as it is: " + answer.refusal() + "."));
  }

  private static Mono<NodeStatus> down(Member member) {
    return conflict("The node is down: " + member.problem() + ".");
  }

  private static ApiException unknown(String id) {
    String message =
        "No node has the id '%s'. /admin/cluster lists them, and a restart changes an id."
            .formatted(ApiException.excerpt(id));
    return new ApiException(HttpStatus.NOT_FOUND, "node_not_found", null, message);
  }

  private static Mono<NodeStatus> conflict(String message) {
    return Mono.error(new ApiException(HttpStatus.CONFLICT, "node_state", null, message));
  }

  private static ApiException unanswered(Throwable error) {
    String reason = error instanceof TimeoutException ? "it is silent" : NodeClient.explain(error);
    String message = "The node has not confirmed the command: %s.".formatted(reason);
    return new ApiException(HttpStatus.BAD_GATEWAY, "node_unreachable", null, message);
  }
}
