package dev.baton.decode;

import dev.baton.protocol.AttemptId;
import dev.baton.protocol.lease.Commit;
import dev.baton.handoff.Cancellable;
import dev.baton.handoff.Outlet;
import dev.baton.handoff.pull.Lenders;
import dev.baton.protocol.Peer;
import dev.baton.protocol.Wire;
import dev.baton.protocol.lease.LeaseId;
import dev.baton.protocol.lease.LeaseRoutes;
import dev.baton.protocol.lease.LendEvent;
import dev.baton.protocol.lease.LendOrder;
import dev.baton.protocol.lease.LenderCard;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.http.MediaType;
import org.springframework.http.client.reactive.ReactorClientHttpConnector;
import org.springframework.http.codec.json.JacksonJsonDecoder;
import org.springframework.http.codec.json.JacksonJsonEncoder;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Mono;
import reactor.netty.http.client.HttpClient;
import reactor.netty.resources.ConnectionProvider;

/** Calls prefill nodes over HTTP. */
final class HttpLenders implements Lenders {
  private static final Logger LOG = LoggerFactory.getLogger(HttpLenders.class);

  /** A lender answers without waiting for its engine, so one that takes longer is frozen. */
  private static final Duration ANSWER_WAIT = Duration.ofSeconds(10);

  /** To one lender: a stream and a renewal for each job that an engine admits. */
  private static final int MAX_CONNECTIONS = 2048;

  private static final Duration IDLE_CONNECTION_LIFE = Duration.ofSeconds(30);

  /** The JVM compiles a method after 200 calls. */
  private static final int REHEARSED_COMMITS = 400;

  /** On a host so slow that this cuts it short, a few milliseconds do not matter. */
  private static final Duration REHEARSAL_TIME = Duration.ofSeconds(3);

  private final WebClient client;

  HttpLenders() {
    ConnectionProvider connections =
        ConnectionProvider.builder("lenders")
            .maxConnections(MAX_CONNECTIONS)
            .maxIdleTime(IDLE_CONNECTION_LIFE)
            .evictInBackground(IDLE_CONNECTION_LIFE)
            .disposeInactivePoolsInBackground(IDLE_CONNECTION_LIFE, IDLE_CONNECTION_LIFE)
            .build();
    HttpClient http = HttpClient.create(connections);
    http.warmup().block(ANSWER_WAIT);
    client =
        WebClient.builder()
            .clientConnector(new ReactorClientHttpConnector(http))
            .codecs(codecs -> {
              codecs.defaultCodecs().jacksonJsonEncoder(new JacksonJsonEncoder(Wire.JSON));
              codecs.defaultCodecs().jacksonJsonDecoder(new JacksonJsonDecoder(Wire.JSON));
              codecs.defaultCodecs().maxInMemorySize(Wire.MAX_MESSAGE_BYTES);
            })
            .build();
  }

  @Override
  public CompletableFuture<LenderCard> card(Peer lender) {
    return answer(
        client.get().uri(lender.url().resolve(LeaseRoutes.CARD)).retrieve(), LenderCard.class);
  }

  @Override
  public Cancellable lend(Peer lender, LendOrder order, Outlet<LendEvent> events) {
    return post(lender, LeaseRoutes.LEND, order)
            .bodyToFlux(LendEvent.class)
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
    return answer(post(lender, LeaseRoutes.COMMIT, lease), Commit.class);
  }

  @Override
  public void rehearse(Peer lender) {
    LeaseId none = new LeaseId(lender.id(), new AttemptId("rehearsal", 0), 0);
    client.get().uri(lender.url().resolve(LeaseRoutes.REHEARSE)).retrieve().bodyToFlux(LendEvent.class)
        .thenMany(Mono.fromFuture(() -> commit(lender, none)).repeat(REHEARSED_COMMITS))
        .take(REHEARSAL_TIME)
        .onErrorComplete() // the link's heartbeats tell of a lender that has gone
        .subscribe();
  }

  private WebClient.ResponseSpec post(Peer lender, String route, Object message) {
    return client
        .post()
        .uri(lender.url().resolve(route))
        .contentType(MediaType.APPLICATION_JSON)
        .bodyValue(message)
        .retrieve();
  }

  private static <T> CompletableFuture<T> answer(WebClient.ResponseSpec response, Class<T> type) {
    Mono<T> silence =
        Mono.error(() -> new IOException("silent for " + ANSWER_WAIT.toSeconds() + " s"));
    CompletableFuture<T> answer = new CompletableFuture<>();
    response
        .bodyToMono(type)
        .single()
        .timeout(ANSWER_WAIT, silence)
        .subscribe(answer::complete, answer::completeExceptionally);
    return answer;
  }
}
