package dev.baton.router.api;

import dev.baton.router.answer.AnswerFormat;
import dev.baton.router.answer.Piece;
import dev.baton.router.answer.StreamEvent;
import java.util.List;
import java.util.concurrent.Executors;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/**
 * Turns one answer into text: on the caller's event loop, unless that would hold up its streams.
 */
record AnswerWriter(AnswerFormat format, int tokenWeight) {
  /** Tokens and alternatives. Each takes a few microseconds. */
  private static final int MAX_ON_EVENT_LOOP = 2048;

  /** One thread, since the text of the longest answer takes much of the heap. */
  static final Scheduler LONG_ANSWERS =
      Schedulers.fromExecutor(
          Executors.newSingleThreadExecutor(
              Thread.ofPlatform().name("long-answers").daemon().factory()));

  Mono<byte[]> whole(List<Piece> pieces) {
    Mono<byte[]> body = Mono.fromSupplier(() -> format.whole(pieces));
    return isLong(pieces.stream().mapToLong(AnswerWriter::wholeTokens).sum())
        ? body.subscribeOn(LONG_ANSWERS)
        : body;
  }

  /** A piece is long if it scores a prompt. The next may be asked for once these are done. */
  Flux<StreamEvent> events(Piece piece) {
    Flux<StreamEvent> events = Flux.defer(() -> Flux.fromIterable(format.events(piece)));
    return isLong(piece.tokens().size()) ? events.subscribeOn(LONG_ANSWERS, false) : events;
  }

  private static long wholeTokens(Piece piece) {
    return (long) piece.tokens().size() + piece.source().promptLogprobs().size();
  }

  private boolean isLong(long tokens) {
    return tokens * tokenWeight > MAX_ON_EVENT_LOOP;
  }
}
