package dev.baton.router.api;

import dev.baton.router.answer.AnswerJson;
import dev.baton.router.answer.Piece;
import java.util.List;
import java.util.concurrent.Executors;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;
import tools.jackson.databind.json.JsonMapper;

/**
 * Turns one answer into text: on the caller's event loop, unless that would hold up its streams.
 */
record AnswerWriter(AnswerJson json, int tokenWeight) {
  /** Tokens and alternatives. Each takes a few microseconds. */
  private static final int MAX_ON_EVENT_LOOP = 2048;

  /** One thread, since the text of the longest answer takes much of the heap. */
  private static final Scheduler LONG_ANSWERS =
      Schedulers.fromExecutor(
          Executors.newSingleThreadExecutor(
              Thread.ofPlatform().name("long-answers").daemon().factory()));

  Mono<byte[]> whole(List<Piece> pieces) {
    Mono<byte[]> body =
        Mono.fromSupplier(() -> JsonMapper.shared().writeValueAsBytes(json.whole(pieces)));
    return isLong(pieces.stream().mapToLong(piece -> piece.tokens().size()).sum())
        ? body.subscribeOn(LONG_ANSWERS)
        : body;
  }

  /** A piece is long if it scores a prompt. The next may be asked for once these are done. */
  Flux<String> chunks(Piece piece) {
    Flux<String> lines =
        Flux.defer(() ->
            Flux.fromIterable(
                json.chunks(piece).stream().map(JsonMapper.shared()::writeValueAsString).toList()));
    return isLong(piece.tokens().size()) ? lines.subscribeOn(LONG_ANSWERS, false) : lines;
  }

  private boolean isLong(long tokens) {
    return tokens * tokenWeight > MAX_ON_EVENT_LOOP;
  }
}
