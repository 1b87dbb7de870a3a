package dev.baton.router.api;

import dev.baton.router.prompt.ServedModel;
import dev.baton.routing.Routing;
import java.util.Map;
import java.util.function.Function;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Text to token ids and back, in vLLM's shapes. Neither needs a node. */
@RestController
final class TokenRoutes {
  private final Intake intake;
  private final ServedModel model;
  private final Routing routing;

  TokenRoutes(Intake intake, ServedModel model, Routing routing) {
    this.intake = intake;
    this.model = model;
    this.routing = routing;
  }

  @PostMapping("/tokenize")
  Mono<Void> tokenize(ServerWebExchange exchange) {
    return serve(exchange, body -> describe(model.tokenize(model.parser().parseTokenize(body))));
  }

  @PostMapping("/detokenize")
  Mono<Void> detokenize(ServerWebExchange exchange) {
    return serve(
        exchange, body -> Map.of("prompt", model.detokenize(model.parser().parseDetokenize(body))));
  }

  private ObjectNode describe(int[] tokens) {
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    json.put("count", tokens.length).putNull("max_model_len");
    routing.contextLimit().ifPresent(limit -> json.put("max_model_len", limit));
    return json.putPOJO("tokens", tokens).putNull("token_strs");
  }

  /** The answer is as long as the body, so it too is written away from the event loops. */
  private Mono<Void> serve(ServerWebExchange exchange, Function<byte[], Object> work) {
    return intake
        .read(exchange.getRequest(), work.andThen(JsonMapper.shared()::writeValueAsBytes))
        .flatMap(json -> Replies.bytes(exchange.getResponse(), MediaType.APPLICATION_JSON, json));
  }
}
