package dev.baton.router.api;

import dev.baton.router.answer.Api;
import dev.baton.router.error.ApiException;
import dev.baton.router.intake.Bodies;
import dev.baton.router.intake.Intake;
import dev.baton.router.intake.Lane;
import dev.baton.router.messages.MessagesApi;
import dev.baton.router.pool.BatonPool;
import dev.baton.router.pool.ForeignPool;
import dev.baton.router.pool.Pool;
import dev.baton.router.pool.Pools;
import dev.baton.router.prompt.ServedModel;
import dev.baton.router.request.ApiRequest;
import dev.baton.router.request.Limits;
import dev.baton.router.request.Prompt;
import dev.baton.router.responses.ResponsesApi;
import dev.baton.router.splice.Members;
import io.netty.buffer.Unpooled;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Text to token ids and back, and their count. Only a foreign pool needs a node for that. */
@RestController
final class TokenRoutes {
  /** To read an answer, which holds its memory until then. */
  private static final Duration READ_DEADLINE = Duration.ofMinutes(2);

  /** A worker's answer is not known when its room is claimed. */
  private static final int RELAYED_BYTES_PER_BYTE = 8;

  /** Any body may make this many tokens. */
  private static final int FREE_TOKENS = 1 << 20;

  /** An answer, or the way to it, and about what that holds. */
  private record Answer(Mono<ResponseEntity<byte[]>> entity, long heapBytes) {}

  private interface Work {
    Object answer(BatonPool pool, byte[] body, Lane lane);
  }

  private final Bodies bodies;
  private final Intake intake;
  private final Pools pools;
  private final Limits limits;
  private final Histories histories;

  TokenRoutes(Bodies bodies, Intake intake, Pools pools, Limits limits, Histories histories) {
    this.bodies = bodies;
    this.intake = intake;
    this.pools = pools;
    this.limits = limits;
    this.histories = histories;
  }

  @PostMapping("/tokenize")
  Mono<Void> tokenize(ServerWebExchange exchange) {
    return serve(
        exchange, "/tokenize", (pool, body, _) -> describe(pool, split(pool.model(), body)));
  }

  @PostMapping("/detokenize")
  Mono<Void> detokenize(ServerWebExchange exchange) {
    return serve(exchange, "/detokenize", (pool, body, _) -> spell(pool.model(), body));
  }

  @PostMapping("/v1/messages/count_tokens")
  Mono<Void> countMessages(ServerWebExchange exchange) {
    return serve(
        exchange,
        "/v1/messages/count_tokens",
        (pool, body, lane) -> count(new MessagesApi(), pool.model(), body, lane));
  }

  @PostMapping("/v1/responses/input_tokens")
  Mono<Void> countInput(ServerWebExchange exchange) {
    Api api = new ResponsesApi(histories.of(exchange));
    return serve(
        exchange,
        "/v1/responses/input_tokens",
        (pool, body, lane) ->
            count(api, pool.model(), body, lane).put("object", "response.input_tokens"));
  }

  private static ObjectNode count(Api api, ServedModel model, byte[] body, Lane lane) {
    ApiRequest request = api.read(model, body, lane).request();
    if (request.truncation() != null) {
      throw ApiException.invalid("truncate_prompt_tokens", "must be left out of a count");
    }
    Prompt prompt = request.inputs().getFirst().prompt();
    int tokens = model.tokenize(prompt, Math.max(FREE_TOKENS, body.length)).length;
    return JsonNodeFactory.instance.objectNode().put("input_tokens", tokens);
  }

  /** The memory claimed for a body holds a token for each byte. A normal form can triple a text. */
  private static int[] split(ServedModel model, byte[] body) {
    return model.tokenize(model.parser().parseTokenize(body), Math.max(FREE_TOKENS, body.length));
  }

  private static Map<String, String> spell(ServedModel model, byte[] body) {
    int[] tokens = model.parser().parseDetokenize(body);
    SpelledIds.requireShort(model, "tokens", List.of(tokens));
    return Map.of("prompt", model.detokenize(tokens));
  }

  private static ObjectNode describe(BatonPool pool, int[] tokens) {
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    json.put("count", tokens.length)
        .put("max_model_len", pool.models().getFirst().maxModelLength());
    return json.putPOJO("tokens", tokens).putNull("token_strs");
  }

  /** The answer is as long as the body, so it too is written away from the event loops. */
  private Mono<Void> serve(ServerWebExchange exchange, String route, Work work) {
    Intake.Work<Answer> answering =
        new Intake.Work<>((body, lane) -> answer(body, route, lane, work), Answer::heapBytes);
    return bodies.receive(
        exchange.getRequest(),
        body ->
            intake.process(
                body,
                answering,
                answer -> answer.entity().flatMap(entity -> send(exchange.getResponse(), entity))));
  }

  private Answer answer(byte[] body, String route, Lane lane, Work work) {
    return switch (poolFor(body)) {
      case BatonPool pool -> {
        byte[] json = JsonMapper.shared().writeValueAsBytes(work.answer(pool, body, lane));
        long copied = Math.min(json.length, Replies.MAX_UNSLICED_BYTES);
        yield new Answer(Mono.just(ResponseEntity.ok(json)), json.length + copied);
      }
      case ForeignPool pool ->
          new Answer(pool.workers().ask(route, body), (long) RELAYED_BYTES_PER_BYTE * body.length);
    };
  }

  private static Mono<Void> send(ServerHttpResponse response, ResponseEntity<byte[]> answer) {
    response.setStatusCode(answer.getStatusCode());
    byte[] json = Objects.requireNonNullElse(answer.getBody(), new byte[0]);
    return Replies.bytes(response, MediaType.APPLICATION_JSON, json).timeout(READ_DEADLINE);
  }

  private Pool poolFor(byte[] body) {
    return pools
        .onlyBaton()
        .map(Pool.class::cast)
        .orElseGet(
            () -> pools.serving(Members.of(Unpooled.wrappedBuffer(body), limits.maxJsonDepth())));
  }
}
