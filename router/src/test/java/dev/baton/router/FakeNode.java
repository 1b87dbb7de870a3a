package dev.baton.router;

import dev.baton.protocol.BlockCounts;
import dev.baton.protocol.Capacity;
import dev.baton.protocol.ClusterToken;
import dev.baton.protocol.DecodeOrder;
import dev.baton.protocol.Fingerprint;
import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.HandoffTail;
import dev.baton.protocol.Introduction;
import dev.baton.protocol.LinkStatus;
import dev.baton.protocol.NodeState;
import dev.baton.protocol.NodeStatus;
import dev.baton.protocol.Role;
import dev.baton.protocol.TransferState;
import dev.baton.protocol.Wire;
import java.net.SocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;
import reactor.netty.http.server.HttpServerRequest;
import reactor.netty.http.server.HttpServerResponse;

/** A node on loopback that speaks the control protocol and answers from a script. */
final class FakeNode implements AutoCloseable {
  static final int CONTEXT_LIMIT = 100_000;
  static final String TOKEN = "cluster-test";

  private static final TransferState TRANSFER =
      new TransferState(
          "ucx", Map.of("UCX_TLS", "cma,tcp"), new TransferState.Signals(8, 1, 5, 0.25));

  /** The events for one order. An error cuts the connection. */
  interface Script extends Function<DecodeOrder, Flux<GenerationEvent>> {}

  final List<DecodeOrder> orders = new CopyOnWriteArrayList<>();
  final Set<SocketAddress> orderConnections = ConcurrentHashMap.newKeySet();
  final AtomicInteger openStreams = new AtomicInteger();
  volatile String id;
  volatile String token;
  volatile Fingerprint fingerprint;
  volatile int contextLimit;
  volatile List<LinkStatus> links;
  volatile Script script;

  private final String name;
  private final Role role;
  private final Fingerprint model;
  private final int port;
  private DisposableServer server;

  FakeNode(String name, Role role, String tokenizerDigest) {
    this.name = name;
    this.role = role;
    this.model = new Fingerprint(Wire.VERSION, "weights", tokenizerDigest, "rope", "bf16", 64);
    this.server = listen(0);
    this.port = server.port();
    reset();
  }

  String url() {
    return "http://127.0.0.1:" + port;
  }

  void reset() {
    id = name;
    token = TOKEN;
    fingerprint = model;
    contextLimit = CONTEXT_LIMIT;
    links = role == Role.DECODE ? List.of(openLink("p1")) : List.of();
    script = _ -> Flux.never();
    orders.clear();
    orderConnections.clear();
    if (server.isDisposed()) {
      server = listen(port);
    }
  }

  private DisposableServer listen(int on) {
    return HttpServer.create()
        .host("127.0.0.1")
        .port(on)
        .route(routes ->
            routes
                .route(
                    request ->
                        !ClusterToken.of(token)
                            .admits(request.requestHeaders().get(ClusterToken.HEADER)),
                    (_, response) -> response.status(401).keepAlive(false).send())
                .get(Wire.STATUS, (_, response) -> status(response))
                .post(Wire.MEET, this::meet)
                .post(Wire.GENERATE, this::generate))
        .bindNow();
  }

  /** Closes each connection, so that a stopped node refuses the next poll. */
  private Mono<Void> status(HttpServerResponse response) {
    BlockCounts blocks = new BlockCounts(10, 6, 3, 1, 0);
    NodeStatus status =
        new NodeStatus(
            id,
            role,
            77,
            "cpu",
            fingerprint,
            contextLimit,
            1,
            2,
            blocks,
            30,
            40,
            TRANSFER,
            links,
            NodeState.READY,
            null,
            0,
            new Capacity(1 << 20, 32, 0, 0, 0));
    return response
        .keepAlive(false)
        .header("content-type", "application/json")
        .sendString(Mono.just(Wire.JSON.writeValueAsString(status)))
        .then();
  }

  private Mono<Void> meet(HttpServerRequest request, HttpServerResponse response) {
    return request
        .receive()
        .aggregate()
        .asString()
        .map(json -> Wire.JSON.readValue(json, Introduction.class).prefills())
        .doOnNext(met -> links = met.stream().map(peer -> openLink(peer.id())).toList())
        .then(response.keepAlive(false).send());
  }

  private LinkStatus openLink(String from) {
    return new LinkStatus(
        from,
        id,
        LinkStatus.State.OPEN,
        "mapped",
        "shm",
        1,
        0,
        null,
        List.of(),
        0,
        HandoffTail.NONE);
  }

  private Mono<Void> generate(HttpServerRequest request, HttpServerResponse response) {
    orderConnections.add(request.remoteAddress());
    Flux<String> lines =
        request
            .receive()
            .aggregate()
            .asString()
            .map(json -> Wire.JSON.readValue(json, DecodeOrder.class))
            .doOnNext(orders::add)
            .flatMapMany(script)
            .map(event -> Wire.JSON.writeValueAsString(event) + "\n");
    return Mono.using(
        openStreams::incrementAndGet,
        _ -> response.header("content-type", Wire.STREAM_TYPE).sendString(lines).then(),
        _ -> openStreams.decrementAndGet());
  }

  /** Stops listening. Streams that are open stay open and silent, as after a lost host. */
  @Override
  public void close() {
    server.channel().close().syncUninterruptibly();
  }
}
