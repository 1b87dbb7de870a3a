package dev.baton.rpc;

import static io.netty.handler.codec.http.HttpHeaderNames.CONTENT_LENGTH;
import static io.netty.handler.codec.http.HttpHeaderNames.CONTENT_TYPE;
import static io.netty.handler.codec.http.HttpHeaderValues.APPLICATION_JSON;

import dev.baton.handoff.Cancellable;
import dev.baton.handoff.Outlet;
import dev.baton.protocol.Wire;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.http.server.HttpServerRequest;
import reactor.netty.http.server.HttpServerResponse;
import tools.jackson.core.JacksonException;

/**
 * Control messages as HTTP bodies, straight on Netty. WebFlux's dispatch and codecs would be most
 * of a hand-off's tail and of an idle node's work, since too few calls come for the JVM to compile
 * them.
 */
public final class Handlers {
  /** Unsent messages at which a reader that has stalled is cut off, and its work stopped. */
  private static final int MAX_BACKLOG = 16_384;

  private Handlers() {}

  /** Hands the request's message to {@code handler}, or refuses the request. */
  public static <T> Mono<Void> receive(
      HttpServerRequest request,
      HttpServerResponse response,
      Class<T> type,
      Function<T, Mono<Void>> handler) {
    if (request.requestHeaders().getInt(CONTENT_LENGTH, Integer.MAX_VALUE)
        > Wire.MAX_MESSAGE_BYTES) {
      return refuse(
          response, "a message needs a Content-Length of at most " + Wire.MAX_MESSAGE_BYTES);
    }
    // A web page cannot send this type to another origin unasked.
    if (!request.requestHeaders().get(CONTENT_TYPE, "").startsWith("application/json")) {
      return refuse(response, "a message must be application/json");
    }
    return request
        .receive()
        .aggregate()
        .asByteArray()
        .defaultIfEmpty(new byte[0])
        .flatMap(body -> {
          T message;
          try {
            message = Wire.JSON.readValue(body, type);
          } catch (JacksonException e) {
            return refuse(response, e.getOriginalMessage());
          }
          return message == null ? refuse(response, "the message is null") : handler.apply(message);
        });
  }

  public static Mono<Void> reply(HttpServerResponse response, Object message) {
    return response
        .header(CONTENT_TYPE, APPLICATION_JSON)
        .sendByteArray(Mono.just(Wire.JSON.writeValueAsBytes(message)))
        .then();
  }

  public static Mono<Void> replyWhenDone(HttpServerResponse response, CompletableFuture<?> answer) {
    return Mono.fromFuture(answer, true).flatMap(message -> reply(response, message));
  }

  /** Starts the work when the response begins, and cancels it however the response ends. */
  public static <T> Mono<Void> stream(
      HttpServerResponse response, Function<Outlet<T>, Cancellable> start) {
    return stream(response, MAX_BACKLOG, start);
  }

  public static <T> Mono<Void> stream(
      HttpServerResponse response, int maxBacklog, Function<Outlet<T>, Cancellable> start) {
    ScoreBacklog scores = new ScoreBacklog();
    Flux<T> messages =
        Flux.create(sink -> {
          Cancellable work =
              start.apply(
                  new Outlet<>() {
                    @Override
                    public void send(T message) {
                      sink.next(message);
                    }

                    @Override
                    public void close() {
                      sink.complete();
                    }
                  });
          sink.onCancel(work::cancel);
        });
    return response
        .header(CONTENT_TYPE, Wire.STREAM_TYPE)
        .sendByteArray(
            messages
                .doOnNext(scores::add)
                .onBackpressureBuffer(maxBacklog)
                .doOnNext(scores::sent)
                .map(Handlers::line)
                .doFinally(_ -> scores.close()))
        .then();
  }

  private static byte[] line(Object message) {
    byte[] json = Wire.JSON.writeValueAsBytes(message);
    byte[] line = Arrays.copyOf(json, json.length + 1);
    line[json.length] = '\n';
    return line;
  }

  private static Mono<Void> refuse(HttpServerResponse response, String reason) {
    return refuse(response, HttpResponseStatus.BAD_REQUEST, reason);
  }

  public static Mono<Void> refuse(
      HttpServerResponse response, HttpResponseStatus status, String reason) {
    return reply(response.status(status), Map.of("error", reason));
  }
}
