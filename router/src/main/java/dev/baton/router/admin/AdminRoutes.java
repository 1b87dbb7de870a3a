package dev.baton.router.admin;

import dev.baton.protocol.NodeStatus;
import dev.baton.router.api.Replies;
import dev.baton.router.error.ApiException;
import dev.baton.router.nodes.Breakers;
import dev.baton.router.nodes.Command;
import dev.baton.router.nodes.NodeClient;
import dev.baton.router.nodes.NodeWatch;
import dev.baton.routing.Routing;
import dev.baton.routing.cluster.Cluster;
import dev.baton.routing.cluster.Member;
import java.util.Locale;
import java.util.concurrent.TimeoutException;
import org.springframework.http.HttpStatus;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/** Shows the cluster, and passes an operator's commands to its nodes. */
@RestController
final class AdminRoutes {
  private final Cluster cluster;
  private final NodeWatch watch;
  private final Views views;

  AdminRoutes(Routing routing, NodeWatch watch, Breakers breakers) {
    this.cluster = routing.cluster();
    this.watch = watch;
    this.views = new Views(routing, breakers);
  }

  @GetMapping("/admin/cluster")
  Mono<Void> cluster(ServerHttpResponse response) {
    return watch.refresh().then(Mono.defer(() -> Replies.json(response, views.cluster())));
  }

  /** The node is asked who it is first, so that a command never reaches its replacement. */
  @PostMapping("/admin/nodes/{id}/{verb:drain|cordon|uncordon}")
  Mono<Void> command(
      @PathVariable String id, @PathVariable String verb, ServerHttpResponse response) {
    Command command = Command.valueOf(verb.toUpperCase(Locale.ROOT));
    return watch
        .refresh(member(id).url())
        .then(Mono.defer(() -> send(member(id), command)))
        .then(Mono.defer(() -> Replies.json(response, views.node(member(id)))));
  }

  private Member member(String id) {
    return cluster.members().stream()
        .filter(member -> id.equals(member.id()))
        .findAny()
        .orElseThrow(() -> unknown(id));
  }

  private Mono<NodeStatus> send(Member member, Command command) {
    if (member.state() == Member.State.DOWN) {
      return conflict("The node is down: " + member.problem() + ".");
    }
    if (member.state() == Member.State.DRAINING && command != Command.DRAIN) {
      return conflict("The node is draining, which cannot be undone.");
    }
    return watch.command(member.url(), command).onErrorMap(AdminRoutes::unanswered);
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
