package dev.baton.router;

import dev.baton.protocol.AttemptId;
import dev.baton.protocol.BlockCounts;
import dev.baton.protocol.Capacity;
import dev.baton.protocol.DecodeOrder;
import dev.baton.protocol.Drafts;
import dev.baton.protocol.EngineCounts;
import dev.baton.protocol.Fingerprint;
import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.HandoffTail;
import dev.baton.protocol.Introduction;
import dev.baton.protocol.LinkStatus;
import dev.baton.protocol.ModelIdentity;
import dev.baton.protocol.NodeState;
import dev.baton.protocol.NodeStatus;
import dev.baton.protocol.Role;
import dev.baton.protocol.TransferState;
import dev.baton.protocol.Wire;
import dev.baton.protocol.role.RoleAnswer;
import dev.baton.protocol.role.RoleStatus;
import dev.baton.protocol.trust.Encryption;
import dev.baton.protocol.trust.ServerHandshake;
import dev.baton.protocol.trust.Trust;
import io.netty.channel.Channel;
import java.net.SocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;
import reactor.netty.http.server.HttpServerRequest;
import reactor.netty.http.server.HttpServerResponse;
import reactor.netty.http.server.HttpServerRoutes;

/** A node on loopback that speaks the control protocol and answers from a script. */
public final class FakeNode implements AutoCloseable {
  static final int CONTEXT_LIMIT = 100_000;
  static final int BLOCK_SIZE = 64;
  static final String TOKEN = "c1".repeat(32);
  static final Trust TRUST = Trust.of(TOKEN, Encryption.ON);

  private static final TransferState TRANSFER =
      new TransferState(
          "ucx", Map.of("UCX_TLS", "cma,tcp"), new TransferState.Signals(8, 1, 5, 0.25));

  /** The events for one order. An error cuts the connection. */
  interface Script extends Function<DecodeOrder, Flux<GenerationEvent>> {}

  final List<DecodeOrder> orders = new CopyOnWriteArrayList<>();
  final Set<SocketAddress> orderConnections = ConcurrentHashMap.newKeySet();
  final AtomicInteger openStreams = new AtomicInteger();

  final FakeCache cache = new FakeCache();
  volatile String id;
  volatile Trust trust = TRUST;
  volatile Fingerprint fingerprint;
  volatile @Nullable ModelIdentity identity;
  volatile int contextLimit;
  volatile int maxSequences;
  volatile NodeState state;

  /** As after SIGSTOP, it leaves status requests unanswered. */
  volatile boolean frozen;

  /** Whether it opens a link to a lender that it is introduced to. */
  volatile boolean linking;

  /** A command that has arrived is obeyed once this completes. */
  volatile Mono<Void> beforeCommand;

  volatile List<LinkStatus> links;
  volatile Script script;

  private final Map<AttemptId, Sinks.Empty<Void>> yields = new ConcurrentHashMap<>();
  private final Set<Channel> idleConnections = ConcurrentHashMap.newKeySet();
  private final String name;
  private final Role role;
  private final Fingerprint model;
  private final int port;
  private DisposableServer server;

  public FakeNode(String name, Role role, String tokenizerDigest) {
    this.name = name;
    this.role = role;
    this.model =
        new Fingerprint(Wire.VERSION, "weights", tokenizerDigest, "rope", "bf16", BLOCK_SIZE);
    this.server = listen(0);
    this.port = server.port();
    reset("");
  }

  String url() {
    return "http://127.0.0.1:" + port;
  }

  synchronized void reset(String idSuffix) {
    id = name + idSuffix;
    trust = TRUST;
    fingerprint = model;
    identity = null;
    contextLimit = CONTEXT_LIMIT;
    maxSequences = 1024;
    state = NodeState.READY;
    frozen = false;
    linking = true;
    beforeCommand = Mono.empty();
    links = role == Role.DECODE ? List.of(openLink("p1")) : List.of();
    script = _ -> Flux.never();
    orders.clear();
    orderConnections.clear();
    yields.clear();
    cache.clear();
    if (server.isDisposed()) {
      server = listen(port);
    }
  }

  /** Completes once the router has asked for the order's attempt to be yielded. */
  Mono<Void> askedToYield(DecodeOrder order) {
    return yieldOf(order.generation().attempt()).asMono();
  }

  private Sinks.Empty<Void> yieldOf(AttemptId attempt) {
    return yields.computeIfAbsent(attempt, _ -> Sinks.empty());
  }

  /** Only orders keep their connections. */
  private DisposableServer listen(int on) {
    return HttpServer.create()
        .host("127.0.0.1")
        .port(on)
        .doOnChannelInit((_, channel, _) -> ServerHandshake.addTo(channel, trust))
        .route(this::route)
        .bindNow();
  }

  private void route(HttpServerRoutes routes) {
    routes
        .get(Wire.STATUS, (_, response) -> frozen ? Mono.never() : status(response))
        .get(Wire.CACHE, (_, response) -> stream(response.keepAlive(false), cache.subscribe(id)))
        .post(Wire.ROLE, (_, response) -> reply(response, new RoleAnswer(status(), "it is pinned")))
        .post(Wire.DRAIN, (_, response) -> become(NodeState.DRAINING, response))
        .post(Wire.CORDON, (_, response) -> become(NodeState.CORDONED, response))
        .post(Wire.UNCORDON, (_, response) -> become(NodeState.READY, response))
        .post(
            Wire.MEET,
            (request, response) ->
                read(request, Introduction.class)
                    .doOnNext(this::meet)
                    .then(response.keepAlive(false).send()))
        .post(
            Wire.YIELD,
            (request, response) ->
                read(request, AttemptId.class)
                    .map(attempt -> yieldOf(attempt).tryEmitEmpty())
                    .then(response.keepAlive(false).send()))
        .post(Wire.GENERATE, this::generate);
  }

  private Mono<Void> become(NodeState next, HttpServerResponse response) {
    return beforeCommand.then(
        Mono.defer(() -> {
          state = next;
          return status(response);
        }));
  }

  private Mono<Void> status(HttpServerResponse response) {
    return reply(response, status());
  }

  public NodeStatus status() {
    return new NodeStatus(
        id,
        RoleStatus.pinned(role),
        77,
        "cpu",
        fingerprint,
        contextLimit,
        openStreams.get(),
        0,
        new BlockCounts(10_000, 9997, 3, 0, 0), // a held block would make an idle node look busy
        30,
        40,
        TRANSFER,
        links,
        state,
        state == NodeState.FAULTY ? "scripted fault" : null,
        0,
        new Capacity(1 << 20, maxSequences, 0, 0, 0),
        new Drafts(50, 20),
        false,
        identity,
        null,
        EngineCounts.NONE);
  }

  private static Mono<Void> reply(HttpServerResponse response, Object message) {
    return response
        .keepAlive(false)
        .header("content-type", "application/json")
        .sendString(Mono.just(Wire.JSON.writeValueAsString(message)))
        .then();
  }

  private synchronized void meet(Introduction introduction) {
    Stream<LinkStatus> added =
        introduction.prefills().stream()
            .filter(
                peer -> linking && links.stream().noneMatch(link -> link.from().equals(peer.id())))
            .map(peer -> openLink(peer.id()));
    links = Stream.concat(links.stream(), added).toList();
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
    Flux<GenerationEvent> events =
        read(request, DecodeOrder.class).doOnNext(orders::add).flatMapMany(script);
    request.withConnection(connection -> idleConnections.remove(connection.channel()));
    return Mono.using(
            openStreams::incrementAndGet,
            _ -> stream(response, events),
            _ -> openStreams.decrementAndGet())
        .doOnSuccess(
            _ -> request.withConnection(connection -> idleConnections.add(connection.channel())));
  }

  private static <T> Mono<T> read(HttpServerRequest request, Class<T> type) {
    return request.receive().aggregate().asString().map(json -> Wire.JSON.readValue(json, type));
  }

  private static Mono<Void> stream(HttpServerResponse response, Flux<?> messages) {
    return response
        .header("content-type", Wire.STREAM_TYPE)
        .sendString(messages.map(message -> Wire.JSON.writeValueAsString(message) + "\n"))
        .then();
  }

  /** Stops listening. Streams that are open stay open and silent, as after a lost host. */
  @Override
  public void close() {
    server.channel().close().syncUninterruptibly();
    idleConnections.forEach(channel -> channel.close().syncUninterruptibly());
  }
}
