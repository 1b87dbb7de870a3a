package dev.baton.router.nodes;

import dev.baton.protocol.AttemptId;
import dev.baton.protocol.CacheEvent;
import dev.baton.protocol.DecodeOrder;
import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.Introduction;
import dev.baton.protocol.NodeStatus;
import dev.baton.protocol.Peer;
import dev.baton.protocol.Wire;
import dev.baton.protocol.role.RoleAnswer;
import dev.baton.protocol.role.RoleOrder;
import dev.baton.protocol.trust.ClientHandshake;
import dev.baton.protocol.trust.Mismatch;
import dev.baton.protocol.trust.Trust;
import dev.baton.routing.cluster.Cluster;
import dev.baton.routing.load.Load;
import io.netty.channel.ChannelOption;
import java.net.URI;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.codec.DecodingException;
import org.springframework.http.MediaType;
import org.springframework.http.client.reactive.ReactorClientHttpConnector;
import org.springframework.http.codec.json.JacksonJsonDecoder;
import org.springframework.stereotype.Component;
import org.springframework.web.reactive.function.client.WebClient;
import org.springframework.web.reactive.function.client.WebClientResponseException;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.http.client.HttpClient;
import reactor.netty.resources.ConnectionProvider;

/** The router's end of the control protocol. */
@Component
public final class NodeClient implements Control {
  /** To each node. More than routing ever assigns, so nothing queues here unseen. */
  private static final int MAX_CONNECTIONS = 2 * Load.MAX_ATTEMPTS;

  private static final MediaType STREAM = MediaType.parseMediaType(Wire.STREAM_TYPE);

  private static final Duration MAX_IDLE = Duration.ofSeconds(30);

  private final ConnectionProvider connections =
      ConnectionProvider.builder("nodes")
          .maxConnections(MAX_CONNECTIONS)
          .maxIdleTime(MAX_IDLE)
          .lifo()
          .evictInBackground(MAX_IDLE)
          .disposeInactivePoolsInBackground(MAX_IDLE, MAX_IDLE) // of addresses that have left
          .build();
  private final Trust trust;
  private final OrderBodies orders = new OrderBodies();
  private final WebClient http;

  NodeClient(Trust trust) {
    this.trust = trust;
    HttpClient client =
        HttpClient.create(connections)
            .doOnChannelInit((_, channel, _) -> ClientHandshake.addTo(channel, trust))
            .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, (int) Cluster.SILENCE_LIMIT.toMillis());
    http =
        WebClient.builder()
            .clientConnector(new ReactorClientHttpConnector(client))
            .defaultHeaders(
                headers -> trust.header().ifPresent(value -> headers.set(Trust.HEADER, value)))
            .codecs(codecs -> {
              codecs.defaultCodecs().jacksonJsonDecoder(new JacksonJsonDecoder(Wire.JSON));
              codecs.defaultCodecs().maxInMemorySize(Wire.MAX_MESSAGE_BYTES);
            })
            .build();
  }

  @Override
  public Mono<NodeStatus> status(URI node) {
    return statusOf(http.get().uri(trust.url(node, Wire.STATUS)));
  }

  @Override
  public Mono<NodeStatus> command(URI node, Command command) {
    return statusOf(http.post().uri(trust.url(node, command.route())));
  }

  @Override
  public Flux<CacheEvent> cache(URI node) {
    return Streams.read(
        () -> http.get().uri(trust.url(node, Wire.CACHE)).accept(STREAM), CacheEvent.class);
  }

  @Override
  public Mono<Void> introduce(URI node, Introduction introduction) {
    return post(node, Wire.MEET, introduction).retrieve().bodyToMono(Void.class);
  }

  /** Fails if the node is silent for as long as makes it down. */
  public CompletableFuture<RoleAnswer> order(Peer node, RoleOrder order) {
    return post(node.url(), Wire.ROLE, order)
        .retrieve()
        .bodyToMono(RoleAnswer.class)
        .single()
        .timeout(Cluster.SILENCE_LIMIT)
        .toFuture()
        .thenApply(answer -> Objects.requireNonNull(answer));
  }

  public Mono<Void> askToYield(URI node, AttemptId attempt) {
    return post(node, Wire.YIELD, attempt).retrieve().bodyToMono(Void.class);
  }

  /** Cancelling the stream closes its connection, which stops the work on both nodes. */
  public Flux<GenerationEvent> generate(URI node, DecodeOrder order) {
    return Streams.read(
        () -> http.post().uri(trust.url(node, Wire.GENERATE)).accept(STREAM).body(orders.of(order)),
        GenerationEvent.class);
  }

  private WebClient.RequestHeadersSpec<?> post(URI node, String route, Object message) {
    return http.post()
        .uri(trust.url(node, route))
        .contentType(MediaType.APPLICATION_JSON)
        .bodyValue(Wire.JSON.writeValueAsBytes(message));
  }

  private static Mono<NodeStatus> statusOf(WebClient.RequestHeadersSpec<?> request) {
    return request
        .retrieve()
        .bodyToMono(NodeStatus.class)
        .onErrorMap(
            DecodingException.class,
            error ->
                new IllegalStateException(
                    "its status cannot be read; is it another version of Baton? (%s)"
                        .formatted(explain(error))))
        .switchIfEmpty(Mono.error(() -> new IllegalStateException("it is not a Baton node")));
  }

  /** Why a call failed, in one line. */
  public static String explain(Throwable error) {
    if (error instanceof WebClientResponseException refusal) {
      Optional<Mismatch> mismatch = Mismatch.ofStatus(refusal.getStatusCode().value());
      if (mismatch.isPresent()) {
        return mismatch.get().message();
      }
    }
    Throwable root = NestedExceptionUtils.getMostSpecificCause(error);
    String message = root.getMessage() == null ? "" : root.getMessage();
    return message.lines().findFirst().orElse(root.getClass().getSimpleName());
  }

  /** It needs the event loops, which have ended by the time that Spring closes beans. */
  public void disconnect() {
    connections.dispose();
  }
}
