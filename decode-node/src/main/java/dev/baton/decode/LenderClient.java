package dev.baton.decode;

import static io.netty.handler.codec.http.HttpHeaderNames.CONTENT_TYPE;
import static io.netty.handler.codec.http.HttpHeaderValues.APPLICATION_JSON;

import dev.baton.protocol.Peer;
import dev.baton.protocol.Wire;
import dev.baton.protocol.lease.LeaseRoutes;
import dev.baton.protocol.lease.LendEvent;
import dev.baton.protocol.trust.ClientHandshake;
import dev.baton.protocol.trust.Mismatch;
import dev.baton.protocol.trust.Trust;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.http.client.HttpClient;
import reactor.netty.http.client.HttpClient.ResponseReceiver;
import reactor.netty.http.client.HttpClientResponse;
import reactor.netty.resources.ConnectionProvider;

/** The connections to lenders, and their messages as HTTP bodies. */
final class LenderClient {
  /** A lender answers without waiting for its engine, so one that takes longer is frozen. */
  static final Duration ANSWER_WAIT = Duration.ofSeconds(10);

  /** To one lender: a stream and a renewal for each job that an engine admits. */
  private static final int MAX_CONNECTIONS = 2048;

  private static final Duration IDLE_CONNECTION_LIFE = Duration.ofSeconds(30);

  private final Trust trust;
  private final HttpClient http;

  LenderClient(Trust trust) {
    this.trust = trust;
    ConnectionProvider connections =
        ConnectionProvider.builder("lenders")
            .maxConnections(MAX_CONNECTIONS)
            .maxIdleTime(IDLE_CONNECTION_LIFE)
            .evictInBackground(IDLE_CONNECTION_LIFE)
            .disposeInactivePoolsInBackground(IDLE_CONNECTION_LIFE, IDLE_CONNECTION_LIFE)
            .build();
    http =
        HttpClient.create(connections)
            .doOnChannelInit((_, channel, _) -> ClientHandshake.addTo(channel, trust))
            .headers(all -> {
              all.set(CONTENT_TYPE, APPLICATION_JSON);
              trust.header().ifPresent(value -> all.set(Trust.HEADER, value));
            });
    http.warmup().block(ANSWER_WAIT);
  }

  CommitSocket openCommitSocket(Peer lender) {
    return new CommitSocket(http, url(lender, LeaseRoutes.COMMIT));
  }

  ResponseReceiver<?> get(Peer from, String route) {
    return http.get().uri(url(from, route));
  }

  ResponseReceiver<?> post(Peer to, String route, Object message) {
    byte[] body = Wire.JSON.writeValueAsBytes(message);
    return http.post()
        .uri(url(to, route))
        .send(Mono.fromSupplier(() -> Unpooled.wrappedBuffer(body)));
  }

  static Flux<LendEvent> events(ResponseReceiver<?> call) {
    return call.response((head, body) -> isOk(head) ? body.asByteArray() : refusal(head))
        .concatMapIterable(new Lines()::feed)
        .map(line -> Wire.JSON.readValue(line, LendEvent.class));
  }

  static <T> CompletableFuture<T> answer(ResponseReceiver<?> call, Class<T> type) {
    Mono<T> silence =
        Mono.error(() -> new IOException("silent for " + ANSWER_WAIT.toSeconds() + " s"));
    CompletableFuture<T> answer = new CompletableFuture<>();
    call.responseSingle((head, body) -> isOk(head) ? body.asByteArray() : refusal(head))
        .map(body -> Wire.JSON.readValue(body, type))
        .single()
        .timeout(ANSWER_WAIT, silence)
        .subscribe(answer::complete, answer::completeExceptionally);
    return answer;
  }

  private String url(Peer lender, String route) {
    return trust.url(lender.url(), route).toString();
  }

  private static boolean isOk(HttpClientResponse head) {
    return head.status().equals(HttpResponseStatus.OK);
  }

  private static Mono<byte[]> refusal(HttpClientResponse head) {
    return Mono.error(
        Mismatch.ofStatus(head.status().code())
            .map(Mismatch::exception)
            .orElseGet(() -> new IOException("it answered " + head.status())));
  }
}
