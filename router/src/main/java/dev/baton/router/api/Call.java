package dev.baton.router.api;

import dev.baton.model.Vocabulary;
import dev.baton.router.answer.AnswerFormat;
import dev.baton.router.answer.Ending;
import dev.baton.router.answer.Piece;
import dev.baton.router.answer.StreamEvent;
import dev.baton.router.error.ApiException;
import dev.baton.router.prompt.Job;
import dev.baton.router.timeline.Recording;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.ToLongFunction;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.http.MediaType;
import org.springframework.http.server.reactive.ServerHttpResponse;
import reactor.core.Exceptions;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.channel.AbortedException;

/** The client's side of one request: delivers its pieces, and records how that went. */
final class Call {
  private static final Logger log = LoggerFactory.getLogger(Call.class);

  /** How far a client may fall behind, beyond what the sockets hold, before it is cut. */
  private static final int MAX_UNSENT_TOKENS = 4096;

  /** Choices that run together fill that many times faster, up to this many. */
  private static final int MAX_UNSENT_CHOICES = 16;

  /** A stream's unsent token is a whole piece, which takes as much as this many that are joined. */
  private static final int PIECE_TOKENS = 2;

  /** The text of a long token is held, joined and written, so it counts again for these bytes. */
  private static final int BYTES_PER_TOKEN = 24;

  private final ServerHttpResponse response;
  private final Recording recording;
  private final AtomicInteger unfinished = new AtomicInteger();

  Call(ServerHttpResponse response, Recording recording) {
    this.response = response;
    this.recording = recording;
  }

  /** Nothing is written before the first piece, so a failure until then is an HTTP error. */
  Mono<Void> deliver(
      Job job,
      Flux<Piece> pieces,
      AnswerFormat format,
      Vocabulary vocabulary,
      HeldTokens.Share share) {
    int weight = job.request().output().tokenWeight();
    int perPiece = job.request().output().stream() || format.needsEveryPiece() ? PIECE_TOKENS : 0;
    ToLongFunction<Piece> size = piece -> perPiece + weight * tokensIn(piece, vocabulary);
    recording.answersAs(format.id());
    unfinished.set(job.choices().size());
    AnswerWriter writer = new AnswerWriter(format, weight);
    int maxUnsent = MAX_UNSENT_TOKENS * Math.min(job.choices().size(), MAX_UNSENT_CHOICES);
    return pieces
        .doOnNext(this::count)
        .doOnNext(piece -> share.add(size.applyAsLong(piece)))
        .switchOnFirst((first, all) -> {
          Piece piece = first.get();
          if (piece == null) {
            return all.then();
          }
          Replies.nameNodes(response.getHeaders(), piece.source().nodes());
          if (!job.request().output().stream()) {
            return collect(all, writer, share);
          }
          Mono.fromFuture(share.evicted())
              .subscribe(null, null, () -> cutOff("the furthest behind in a full router"));
          // The node is always read at its own pace, so a slow client never holds up a batch.
          return stream(
              all.onBackpressureBuffer(
                      maxUnsent, _ -> cutOff(maxUnsent + " tokens behind its stream"))
                  .doOnNext(sent ->
                      share.add(format.repeatsAnswer() ? -perPiece : -size.applyAsLong(sent))),
              writer);
        })
        .then();
  }

  private static long tokensIn(Piece piece, Vocabulary vocabulary) {
    long tokens = 0;
    for (Piece.Entry token : piece.tokens()) {
      tokens += 1 + vocabulary.bytes(token.id()).length / BYTES_PER_TOKEN;
    }
    return tokens;
  }

  /** Notes how the call ended, and returns the error as the client is to see it. */
  Throwable fail(Throwable error) {
    return response.isCommitted() || error instanceof AbortedException ? error : explain(error);
  }

  private ApiException explain(Throwable error) {
    ApiException reply = ErrorReplies.translate(error, recording.id());
    recording.failed(reply);
    return reply;
  }

  private void count(Piece piece) {
    recording.delivered(piece.usage());
    if (piece.finish() == Ending.LENGTH) {
      recording.cutOff();
    }
    if (piece.finish() != null && unfinished.decrementAndGet() == 0) {
      recording.answered();
    }
  }

  private Mono<Void> collect(Flux<Piece> pieces, AnswerWriter writer, HeldTokens.Share share) {
    String full = "it holds too many unstreamed answers; a stream needs no such room";
    Mono<List<Piece>> all =
        writer.format().needsEveryPiece()
            ? pieces.collectList()
            : pieces.collect(WholeChoices::new, WholeChoices::add).map(WholeChoices::pieces);
    return all.flatMap(writer::whole)
        .flatMap(body -> Replies.bytes(response, MediaType.APPLICATION_JSON, body))
        .or(Mono.fromFuture(share.evicted(), true).then(Mono.error(() -> ApiException.busy(full))));
  }

  private Mono<Void> stream(Flux<Piece> pieces, AnswerWriter writer) {
    Flux<StreamEvent> events =
        pieces
            .concatMap(writer::events, 0)
            .onErrorResume(error ->
                hasLostClient(error)
                    ? Flux.empty()
                    : Flux.fromIterable(writer.format().failure(explain(error))));
    return Replies.events(response, events);
  }

  /** The client was cut off, or a write to it failed, which {@code switchOnFirst} reports so. */
  private static boolean hasLostClient(Throwable error) {
    return Exceptions.isOverflow(error) || error instanceof CancellationException;
  }

  private void cutOff(String state) {
    log.warn("{}: the client is {}, and is cut off", recording.id(), state);
    recording.hungUp();
    Replies.hangUp(response);
  }
}
