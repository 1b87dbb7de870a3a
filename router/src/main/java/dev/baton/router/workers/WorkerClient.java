package dev.baton.router.workers;

import dev.baton.router.nodes.Unfit;
import dev.baton.router.pool.ModelCard;
import dev.baton.router.wire.Connections;
import dev.baton.router.wire.WorkerRequest;
import dev.baton.router.wire.WorkerUrls;
import io.netty.channel.EventLoop;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpMethod;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.http.client.reactive.ClientHttpRequest;
import org.springframework.http.client.reactive.ClientHttpResponse;
import org.springframework.http.client.reactive.ReactorClientHttpConnector;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.http.client.HttpClient;
import reactor.netty.resources.ConnectionProvider;
import reactor.netty.resources.LoopResources;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;

/**
 * A pool's calls to its workers, other than for answers. They have a thread of their own, so that
 * no stream waits while metrics are read.
 */
final class WorkerClient implements AutoCloseable {
  static final int MAX_CONNECTIONS = 64;
  private static final int MAX_BODY_BYTES = 16 << 20;

  private final ConnectionProvider clientConnections =
      ConnectionProvider.builder("workers-for-clients")
          .maxConnections(MAX_CONNECTIONS)
          .maxIdleTime(Connections.MAX_IDLE)
          .lifo()
          .disposeInactivePoolsInBackground(Duration.ofMinutes(1), Duration.ofMinutes(1))
          .build();
  private final LoopResources thread = LoopResources.create("workers", 1, true);
  private final EventLoop loop = thread.onServer(LoopResources.DEFAULT_NATIVE).next();

  /** Polls are too rare to get a client's code compiled, so they use the one that relays do. */
  private final Connections polls;

  /** Clients' calls have their own connections, so that a poll never waits behind them. */
  private final WebClient forClients;

  WorkerClient(String apiKey) {
    polls = new Connections(apiKey);
    forClients =
        WebClient.builder()
            .clientConnector(this::connect)
            .defaultHeaders(headers -> {
              if (!apiKey.isEmpty()) {
                headers.setBearerAuth(apiKey);
              }
            })
            .defaultStatusHandler(
                WorkerClient::wantsKey, _ -> Mono.error(new Unfit(Connections.KEY_REFUSED)))
            .codecs(codecs -> codecs.defaultCodecs().maxInMemorySize(MAX_BODY_BYTES))
            .build();
  }

  /** Empty if the worker has no such route. SGLang has none for metrics unless they are enabled. */
  Mono<String> get(URI worker, String route) {
    return Mono.create(sink ->
        loop.execute(() -> {
          WorkerRequest request = polls.get(loop, worker, route, new Poll(sink));
          sink.onDispose(() -> {
            if (!loop.isShuttingDown()) {
              loop.execute(request::close);
            }
          });
        }));
  }

  /** Empty if the worker does not list them. */
  Mono<List<ModelCard>> models(URI worker) {
    return get(worker, "/v1/models")
        .map(json ->
            JsonMapper.shared()
                .readTree(json)
                .path("data")
                .valueStream()
                .filter(card -> card.path("id").isString())
                .map(card ->
                    new ModelCard(
                        card.path("id").stringValue(),
                        card.path("max_model_len").intValueOpt().stream()
                            .boxed()
                            .findAny()
                            .orElse(null)))
                .toList());
  }

  /** An SGLang worker's. One that hides its flags, as behind a proxy, is sent no priority. */
  Mono<PriorityOrder> priorityOrder(URI worker) {
    return get(worker, "/server_info")
        .map(json -> PriorityOrder.of(JsonMapper.shared().readTree(json)))
        .onErrorComplete(Poll.Rejected.class)
        .onErrorComplete(JacksonException.class)
        .onErrorComplete(Unfit.class)
        .defaultIfEmpty(PriorityOrder.UNUSED);
  }

  /** Whatever the worker answers, unless it refuses the router itself. */
  Mono<ResponseEntity<byte[]>> post(URI worker, String route, byte[] json) {
    return forClients
        .post()
        .uri(worker.resolve(route))
        .contentType(MediaType.APPLICATION_JSON)
        .bodyValue(json)
        .retrieve()
        .onStatus(status -> !wantsKey(status), _ -> Mono.empty())
        .toEntity(byte[].class);
  }

  /** The same, for a request with no body whose answer may be a stream. */
  Mono<ResponseEntity<Flux<DataBuffer>>> call(HttpMethod method, URI url) {
    return forClients
        .method(method)
        .uri(url)
        .retrieve()
        .onStatus(status -> !wantsKey(status), _ -> Mono.empty())
        .toEntityFlux(DataBuffer.class);
  }

  /** Reactor would take the address in the URL for the name too. */
  private Mono<ClientHttpResponse> connect(
      HttpMethod method, URI url, Function<? super ClientHttpRequest, Mono<Void>> request) {
    HttpClient plain =
        HttpClient.create(clientConnections)
            .runOn(thread)
            .remoteAddress(() -> WorkerUrls.socketAddress(url))
            .headers(headers -> headers.set(HttpHeaders.HOST, WorkerUrls.hostHeader(url)));
    String query = url.getRawQuery() == null ? "" : "?" + url.getRawQuery();
    return new ReactorClientHttpConnector(url.getScheme().equals("https") ? plain.secure() : plain)
        .connect(method, URI.create(url.getRawPath() + query), request);
  }

  private static boolean wantsKey(HttpStatusCode status) {
    return Connections.refusesKey(status.value());
  }

  @Override
  public void close() {
    clientConnections.dispose();
    thread.dispose();
  }
}
