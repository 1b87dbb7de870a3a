package dev.baton.router.api;

import dev.baton.router.prompt.ServedModel;
import dev.baton.routing.Routing;
import java.time.Instant;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** The list of models, which has one entry. */
@RestController
final class ModelRoutes {
  private final ServedModel model;
  private final Routing routing;
  private final long created = Instant.now().getEpochSecond();

  ModelRoutes(ServedModel model, Routing routing) {
    this.model = model;
    this.routing = routing;
  }

  @GetMapping("/v1/models")
  Mono<Void> list(ServerHttpResponse response) {
    ObjectNode list = JsonNodeFactory.instance.objectNode().put("object", "list");
    list.putArray("data").add(card());
    return Replies.json(response, list);
  }

  /** A hub id holds a slash, so the name is the whole rest of the path. */
  @GetMapping("/v1/models/{*path}")
  Mono<Void> retrieve(@PathVariable String path, ServerHttpResponse response) {
    String name = path.substring(1);
    model.parser().requireServed(name);
    return name.isEmpty() ? list(response) : Replies.json(response, card());
  }

  private ObjectNode card() {
    ObjectNode card = JsonNodeFactory.instance.objectNode();
    card.put("id", model.name()).put("object", "model").put("created", created);
    card.put("owned_by", "baton").putNull("max_model_len");
    routing.contextLimit().ifPresent(limit -> card.put("max_model_len", limit));
    return card;
  }
}
