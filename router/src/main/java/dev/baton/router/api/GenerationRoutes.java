package dev.baton.router.api;

import dev.baton.protocol.Generation;
import dev.baton.router.answer.AnswerJson;
import dev.baton.router.answer.Piece;
import dev.baton.router.answer.Transcript;
import dev.baton.router.dispatch.Dispatcher;
import dev.baton.router.error.ApiException;
import dev.baton.router.metrics.RouterMetrics;
import dev.baton.router.prompt.ServedModel;
import dev.baton.router.request.ApiRequest;
import dev.baton.router.request.Endpoint;
import dev.baton.routing.placement.Placer;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Chat and text completions, streamed or not: one way from body to tokens to answer. */
@RestController
final class GenerationRoutes {
  private record Job(ApiRequest request, Generation generation) {}

  private final Intake intake;
  private final ServedModel model;
  private final Placer placer;
  private final Dispatcher dispatcher;
  private final RouterMetrics metrics;

  GenerationRoutes(
      Intake intake,
      ServedModel model,
      Placer placer,
      Dispatcher dispatcher,
      RouterMetrics metrics) {
    this.intake = intake;
    this.model = model;
    this.placer = placer;
    this.dispatcher = dispatcher;
    this.metrics = metrics;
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
        () -> new Call(endpoint, exchange.getResponse(), metrics),
        call ->
            intake
                .read(exchange.getRequest(), body -> prepare(endpoint, body))
                .flatMap(job -> answer(job, call))
                .onErrorMap(call::fail));
  }

  private Job prepare(Endpoint endpoint, byte[] body) {
    ApiRequest request = model.parser().parse(endpoint, body);
    int contextLimit =
        placer
            .contextLimit()
            .orElseThrow(() -> ApiException.unavailable("no decode node is available"));
    return new Job(request, model.prepare(request, contextLimit));
  }

  private Mono<Void> answer(Job job, Call call) {
    Transcript transcript = new Transcript(job.request(), model.vocabulary());
    Flux<Piece> pieces =
        dispatcher.generate(job.generation()).map(transcript::accept).takeUntil(Piece::interrupts);
    AnswerJson json =
        new AnswerJson(job.request(), job.generation(), model.name(), model.vocabulary());
    return call.deliver(pieces, json, job.request().output().stream());
  }
}
