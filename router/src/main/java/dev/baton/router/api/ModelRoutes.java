package dev.baton.router.api;

import dev.baton.router.pool.ModelCard;
import dev.baton.router.pool.Pools;
import java.time.Instant;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** The models of all the pools. */
@RestController
final class ModelRoutes {
  private final Pools pools;
  private final long created = Instant.now().getEpochSecond();

  ModelRoutes(Pools pools) {
    this.pools = pools;
  }

  @GetMapping("/v1/models")
  Mono<Void> list(ServerHttpResponse response) {
    ObjectNode list = JsonNodeFactory.instance.objectNode().put("object", "list");
    list.putArray("data").addAll(pools.models().stream().map(this::card).toList());
    return Replies.json(response, list);
  }

  /** A hub id holds a slash, so the name is the whole rest of the path. */
  @GetMapping("/v1/models/{*path}")
  Mono<Void> retrieve(@PathVariable String path, ServerHttpResponse response) {
    String name = path.substring(1);
    if (name.isEmpty()) {
      return list(response);
    }
    ModelCard model =
        pools.models().stream()
            .filter(card -> card.name().equals(name))
            .findAny()
            .orElseThrow(() -> pools.unknown(name));
    return Replies.json(response, card(model));
  }

  private ObjectNode card(ModelCard model) {
    ObjectNode card = JsonNodeFactory.instance.objectNode();
    card.put("id", model.name()).put("object", "model").put("created", created);
    return card.put("owned_by", "baton").put("max_model_len", model.maxModelLength());
  }
}
