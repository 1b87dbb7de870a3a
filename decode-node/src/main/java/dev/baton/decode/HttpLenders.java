package dev.baton.decode;

import static io.netty.handler.codec.http.HttpHeaderNames.CONTENT_TYPE;
import static io.netty.handler.codec.http.HttpHeaderValues.APPLICATION_JSON;

import dev.baton.handoff.Cancellable;
import dev.baton.handoff.Outlet;
import dev.baton.handoff.pull.Lenders;
import dev.baton.node.NodeSettings;
import dev.baton.protocol.AttemptId;
import dev.baton.protocol.ClusterToken;
import dev.baton.protocol.DecodeOrder;
import dev.baton.protocol.Generation;
import dev.baton.protocol.Peer;
import dev.baton.protocol.Role;
import dev.baton.protocol.Sampling;
import dev.baton.protocol.Wire;
import dev.baton.protocol.lease.Commit;
import dev.baton.protocol.lease.LeaseId;
import dev.baton.protocol.lease.LeaseRoutes;
import dev.baton.protocol.lease.LendEvent;
import dev.baton.protocol.lease.LendOrder;
import dev.baton.protocol.lease.LenderCard;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.http.client.HttpClient;
import reactor.netty.http.client.HttpClient.ResponseReceiver;
import reactor.netty.http.client.HttpClientResponse;
import reactor.netty.resources.ConnectionProvider;

/** Calls lenders over HTTP. */
final class HttpLenders implements Lenders {
  private static final Logger LOG = LoggerFactory.getLogger(HttpLenders.class);

  /** A lender answers without waiting for its engine, so one that takes longer is frozen. */
  private static final Duration ANSWER_WAIT = Duration.ofSeconds(10);

  /** To one lender: a stream and a renewal for each job that an engine admits. */
  private static final int MAX_CONNECTIONS = 2048;

  private static final Duration IDLE_CONNECTION_LIFE = Duration.ofSeconds(30);

  /** The JVM compiles a method after 200 calls. */
  private static final int REHEARSED_COMMITS = 400;

  /** At once, so that as many connections are ready for the first moves. */
  private static final int REHEARSED_MOVES = 16;

  /** On a host so slow that this cuts it short, a few milliseconds do not matter. */
  private static final Duration REHEARSAL_TIME = Duration.ofSeconds(3);

  private static final AttemptId REHEARSAL = new AttemptId("rehearsal", 0);

  private final HttpClient http;
  private final Map<Peer, CommitSocket> sockets = new ConcurrentHashMap<>();

  HttpLenders(NodeSettings settings) {
    ConnectionProvider connections =
        ConnectionProvider.builder("lenders")
            .maxConnections(MAX_CONNECTIONS)
            .maxIdleTime(IDLE_CONNECTION_LIFE)
            .evictInBackground(IDLE_CONNECTION_LIFE)
            .disposeInactivePoolsInBackground(IDLE_CONNECTION_LIFE, IDLE_CONNECTION_LIFE)
            .build();
    http =
        HttpClient.create(connections)
            .headers(all -> {
              all.set(CONTENT_TYPE, APPLICATION_JSON);
              settings
                  .clusterToken()
                  .header()
                  .ifPresent(token -> all.set(ClusterToken.HEADER, token));
            });
    http.warmup().block(ANSWER_WAIT);
  }

  @Override
  public CompletableFuture<LenderCard> card(Peer lender) {
    return answer(http.get().uri(url(lender, LeaseRoutes.CARD)), LenderCard.class);
  }

  @Override
  public Cancellable lend(Peer lender, LendOrder order, Outlet<LendEvent> events) {
    return events(post(lender, LeaseRoutes.LEND, order))
            .timeout(Mono.delay(ANSWER_WAIT)) // for the grant; renewals watch over the rest
            .subscribe(
                events::send,
                error -> {
                  LOG.warn("The stream from {} broke: {}", lender.id(), error.toString());
                  events.close();
                },
                events::close)
        ::dispose;
  }

  @Override
  public CompletableFuture<Boolean> renew(Peer lender, LeaseId lease) {
    return answer(post(lender, LeaseRoutes.RENEW, lease), Boolean.class);
  }

  @Override
  public CompletableFuture<Commit> commit(Peer lender, LeaseId lease) {
    CommitSocket socket =
        sockets.compute(
            lender,
            (_, last) ->
                last != null && last.isOpen()
                    ? last
                    : new CommitSocket(http, url(lender, LeaseRoutes.COMMIT)));
    return socket
        .commit(lease)
        .orTimeout(ANSWER_WAIT.toSeconds(), TimeUnit.SECONDS)
        .whenComplete((_, error) -> {
          if (error != null) {
            socket.close();
          }
        });
  }

  @Override
  public Cancellable prepare(Peer lender, Runnable done) {
    LeaseId none = new LeaseId(lender.id(), REHEARSAL, 0);
    Disposable rehearsal =
        Mono.fromFuture(() -> commit(lender, none)) // opens the socket, which matters most
            .then(Mono.fromFuture(() -> card(lender)))
            .filter(card -> card.role() == Role.DECODE)
            .flatMapMany(
                card -> Flux.range(0, REHEARSED_MOVES).flatMap(_ -> rehearseMove(lender, card)))
            .concatWith(events(http.get().uri(url(lender, LeaseRoutes.REHEARSE))))
            .doOnNext(Wire.JSON::writeValueAsBytes) // as a first token is, on its way to the router
            .thenMany(Mono.fromFuture(() -> commit(lender, none)).repeat(REHEARSED_COMMITS))
            .take(REHEARSAL_TIME)
            .doOnTerminate(done)
            .subscribe(
                _ -> {},
                error ->
                    LOG.info("The warm-up with {} ended early: {}", lender.id(), error.toString()));
    return () -> {
      rehearsal.dispose();
      Optional.ofNullable(sockets.remove(lender)).ifPresent(CommitSocket::close);
    };
  }

  /**
   * Reads a router's order and passes it on. The lender has yielded no such attempt, and refuses.
   */
  private Flux<LendEvent> rehearseMove(Peer lender, LenderCard card) {
    Generation one = new Generation(REHEARSAL, new int[1], 1, new int[0], Sampling.GREEDY, null);
    byte[] sent =
        Wire.JSON.writeValueAsBytes(new DecodeOrder(lender.id(), one, lender, false, REHEARSAL));
    Generation read = Wire.JSON.readValue(sent, DecodeOrder.class).generation();
    return events(
        post(
            lender,
            LeaseRoutes.LEND,
            new LendOrder(lender.id(), card.fingerprint(), read, false, REHEARSAL)));
  }

  private ResponseReceiver<?> post(Peer to, String route, Object message) {
    byte[] body = Wire.JSON.writeValueAsBytes(message);
    return http.post()
        .uri(url(to, route))
        .send(Mono.fromSupplier(() -> Unpooled.wrappedBuffer(body)));
  }

  private static String url(Peer lender, String route) {
    return lender.url().resolve(route).toString();
  }

  private static Flux<LendEvent> events(ResponseReceiver<?> call) {
    return call.response((head, body) -> isOk(head) ? body.asByteArray() : refusal(head))
        .concatMapIterable(new Lines()::feed)
        .map(line -> Wire.JSON.readValue(line, LendEvent.class));
  }

  private static <T> CompletableFuture<T> answer(ResponseReceiver<?> call, Class<T> type) {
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

  private static boolean isOk(HttpClientResponse head) {
    return head.status().equals(HttpResponseStatus.OK);
  }

  private static Mono<byte[]> refusal(HttpClientResponse head) {
    boolean stranger = head.status().equals(HttpResponseStatus.UNAUTHORIZED);
    return Mono.error(
        new IOException(stranger ? ClusterToken.REFUSAL : "it answered " + head.status()));
  }
}
