package dev.baton.router.api;

import dev.baton.router.answer.Api;
import dev.baton.router.answer.Piece;
import dev.baton.router.error.ApiException;
import dev.baton.router.intake.Bodies;
import dev.baton.router.intake.Body;
import dev.baton.router.intake.Intake;
import dev.baton.router.memory.Shares;
import dev.baton.router.messages.MessagesApi;
import dev.baton.router.pool.BatonPool;
import dev.baton.router.pool.ForeignPool;
import dev.baton.router.pool.Pools;
import dev.baton.router.prompt.Job;
import dev.baton.router.prompt.ServedModel;
import dev.baton.router.relay.Relays;
import dev.baton.router.request.Endpoint;
import dev.baton.router.responses.ResponsesApi;
import dev.baton.router.splice.Members;
import dev.baton.router.timeline.Recording;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Answers of every API, streamed or not, from the pool that has their model. */
@RestController
final class GenerationRoutes {
  private final Bodies bodies;
  private final Intake intake;
  private final Relays relays;
  private final Pools pools;
  private final Recorder recorder;
  private final Histories histories;
  private final PoolRooms rooms;
  private final HeldTokens heldTokens = HeldTokens.fittingTheHeap();

  GenerationRoutes(
      Bodies bodies,
      Intake intake,
      Relays relays,
      Pools pools,
      Recorder recorder,
      Histories histories) {
    this.bodies = bodies;
    this.intake = intake;
    this.relays = relays;
    this.pools = pools;
    this.recorder = recorder;
    this.histories = histories;
    this.rooms =
        new PoolRooms(pools.batons().stream().map(BatonPool::name).toList(), Shares.REQUESTS);
  }

  @PostMapping("/v1/chat/completions")
  Mono<Void> chat(ServerWebExchange exchange) {
    return serve(Endpoint.CHAT, Api.CHAT, exchange);
  }

  @PostMapping("/v1/completions")
  Mono<Void> completions(ServerWebExchange exchange) {
    return serve(Endpoint.COMPLETIONS, Api.COMPLETIONS, exchange);
  }

  @PostMapping("/v1/responses")
  Mono<Void> responses(ServerWebExchange exchange) {
    return serve(Endpoint.RESPONSES, new ResponsesApi(histories.of(exchange)), exchange);
  }

  @PostMapping("/v1/messages")
  Mono<Void> messages(ServerWebExchange exchange) {
    return serve(Endpoint.MESSAGES, new MessagesApi(), exchange);
  }

  private Mono<Void> serve(Endpoint endpoint, Api api, ServerWebExchange exchange) {
    return Mono.using(
        () -> recorder.begin(endpoint, exchange),
        recording -> {
          Call call = new Call(exchange.getResponse(), recording);
          return bodies
              .receive(
                  exchange.getRequest(),
                  body -> route(body, endpoint, api, exchange, call, recording))
              .onErrorMap(call::fail);
        },
        recording -> recorder.end(recording, exchange));
  }

  private Mono<Void> route(
      Body body,
      Endpoint endpoint,
      Api api,
      ServerWebExchange exchange,
      Call call,
      Recording recording) {
    Function<BatonPool, Mono<Void>> generate =
        pool -> {
          recording.routedTo(pool);
          return intake.process(
              body,
              new Intake.Work<>(
                  new Preparation(pool, recording.id(), api)::prepare,
                  Preparation.Prepared::heapBytes),
              prepared ->
                  rooms.within(
                      pool.name(),
                      prepared.heapBytes(),
                      () -> answer(pool, prepared, call, recording)));
        };
    return pools
        .onlyBaton()
        .map(generate)
        .orElseGet(() ->
            relays.hold(
                exchange,
                body,
                upload -> {
                  Members members = upload.members();
                  return switch (pools.serving(members)) {
                    case ForeignPool pool ->
                        relays.relay(pool, endpoint, exchange, upload, members, recording);
                    case BatonPool pool -> generate.apply(pool);
                  };
                }));
  }

  private Mono<Void> answer(
      BatonPool pool, Preparation.Prepared prepared, Call call, Recording recording) {
    recording.tokenized();
    Job job = prepared.job();
    ServedModel model = pool.model();
    Flux<Piece> pieces = new Choices(job, pool, recording).pieces();
    Flux<Piece> bounded =
        job.request().output().stream()
            ? pieces
            : holdable(job, pieces, model.parser().limits().maxHeldTokens());
    return Mono.using(
        heldTokens::open,
        share -> call.deliver(job, bounded, prepared.format(), model.vocabulary(), share));
  }

  /** How long the choices are is known only as they come. */
  private static Flux<Piece> holdable(Job job, Flux<Piece> pieces, int limit) {
    int weight = job.request().output().tokenWeight();
    AtomicLong held = new AtomicLong();
    return pieces.doOnNext(piece -> {
      if (held.addAndGet((long) weight * piece.tokens().size()) > limit) {
        throw ApiException.invalid(
            "stream",
            "must be true for an answer of over %d tokens and alternatives".formatted(limit));
      }
    });
  }
}
