package dev.baton.router.api;

import dev.baton.router.answer.AnswerJson;
import dev.baton.router.answer.Piece;
import dev.baton.router.dispatch.Dispatcher;
import dev.baton.router.error.ApiException;
import dev.baton.router.prompt.Job;
import dev.baton.router.prompt.ServedModel;
import dev.baton.router.request.ApiRequest;
import dev.baton.router.request.Endpoint;
import dev.baton.router.timeline.Recording;
import dev.baton.routing.Routing;
import java.util.concurrent.atomic.AtomicLong;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Chat and text completions, streamed or not: one way from body to tokens to answer. */
@RestController
final class GenerationRoutes {

  private final Intake intake;
  private final ServedModel model;
  private final Routing routing;
  private final Dispatcher dispatcher;
  private final Recorder recorder;
  private final HeldTokens heldTokens = HeldTokens.fittingTheHeap();

  GenerationRoutes(
      Intake intake, ServedModel model, Routing routing, Dispatcher dispatcher, Recorder recorder) {
    this.intake = intake;
    this.model = model;
    this.routing = routing;
    this.dispatcher = dispatcher;
    this.recorder = recorder;
  }

  @PostMapping("/v1/chat/completions")
  Mono<Void> chat(ServerWebExchange exchange) {
    return serve(Endpoint.CHAT, exchange);
  }

  @PostMapping("/v1/completions")
  Mono<Void> completions(ServerWebExchange exchange) {
    return serve(Endpoint.COMPLETIONS, exchange);
  }

  private Mono<Void> serve(Endpoint endpoint, ServerWebExchange exchange) {
    return Mono.using(
        () -> recorder.begin(endpoint, exchange),
        recording -> {
          Call call = new Call(exchange.getResponse(), recording);
          return intake
              .read(exchange.getRequest(), body -> prepare(recording.id(), endpoint, body))
              .flatMap(job -> answer(job, call, recording))
              .onErrorMap(call::fail);
        },
        recording -> recorder.end(recording, exchange));
  }

  private Job prepare(String requestId, Endpoint endpoint, byte[] body) {
    ApiRequest request = model.parser().parse(endpoint, body);
    int contextLimit =
        routing
            .contextLimit()
            .orElseThrow(() -> ApiException.unavailable("no decode node is available"));
    return model.prepare(requestId, request, contextLimit);
  }

  private Mono<Void> answer(Job job, Call call, Recording recording) {
    recording.tokenized();
    Flux<Piece> pieces = new Choices(job, dispatcher, recording, model.vocabulary()).pieces();
    AnswerJson json = new AnswerJson(job, model.name(), model.vocabulary());
    Flux<Piece> bounded = job.request().output().stream() ? pieces : holdable(job, pieces);
    return Mono.using(heldTokens::open, share -> call.deliver(job, bounded, json, share));
  }

  /** How long the choices are is known only as they come. */
  private Flux<Piece> holdable(Job job, Flux<Piece> pieces) {
    int limit = model.parser().limits().maxHeldTokens();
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
