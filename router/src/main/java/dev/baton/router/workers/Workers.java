package dev.baton.router.workers;

import dev.baton.protocol.CacheEvent;
import dev.baton.protocol.Introduction;
import dev.baton.protocol.NodeStatus;
import dev.baton.protocol.Role;
import dev.baton.router.error.ApiException;
import dev.baton.router.nodes.Command;
import dev.baton.router.nodes.Control;
import dev.baton.router.nodes.NodeClient;
import dev.baton.router.nodes.Unfit;
import dev.baton.router.pool.ModelCard;
import dev.baton.router.pool.PoolSettings;
import dev.baton.routing.PoolKind;
import dev.baton.routing.cluster.Cluster;
import dev.baton.routing.cluster.Node;
import java.net.URI;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.http.HttpMethod;
import org.springframework.http.ResponseEntity;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * The control protocol as far as one pool's foreign workers can be made to speak it. Thread-safe.
 */
public final class Workers implements Control, AutoCloseable {
  private final PoolSettings pool;
  private final Cluster cluster;
  private final WorkerClient client;
  private final Catalog catalog;
  private final LinkMap links;
  private final Map<URI, WorkerState> states = new ConcurrentHashMap<>();
  private final Map<URI, Integer> bootstrapPorts = new ConcurrentHashMap<>();

  public Workers(PoolSettings pool, Cluster cluster) {
    this.pool = pool;
    this.cluster = cluster;
    this.client = new WorkerClient(pool.workerApiKey());
    this.catalog = new Catalog(pool.servedModelName());
    this.links = new LinkMap(pool.kind());
  }

  public List<ModelCard> models() {
    return catalog.cards();
  }

  public LinkMap links() {
    return links;
  }

  public void bootstrapsAt(URI worker, int port) {
    bootstrapPorts.put(worker, port);
  }

  public int bootstrapPort(URI worker) {
    return bootstrapPorts.getOrDefault(worker, pool.bootstrapPort());
  }

  public PriorityOrder priorityOrder(URI url) {
    if (pool.kind() == PoolKind.VLLM) {
      return PriorityOrder.AS_SENT;
    }
    WorkerState worker = states.get(url);
    return worker == null ? PriorityOrder.UNUSED : worker.priorityOrder();
  }

  /** Has any decode worker answer a request that generates nothing. */
  public Mono<ResponseEntity<byte[]>> ask(String route, byte[] json) {
    List<Node> ready = cluster.ready(Role.DECODE);
    if (ready.isEmpty()) {
      return Mono.error(ApiException.unavailable("no decode node is available"));
    }
    return answerOf(
        client.post(
            ready.get(ThreadLocalRandom.current().nextInt(ready.size())).url(), route, json));
  }

  /** Passes on a request with no body, to the worker that the URL names. */
  public Mono<ResponseEntity<Flux<DataBuffer>>> forward(HttpMethod method, URI url) {
    return answerOf(client.call(method, url));
  }

  private static <T> Mono<T> answerOf(Mono<T> call) {
    return call.timeout(Duration.ofMinutes(1))
        .onErrorMap(error ->
            ApiException.unavailable("the worker has failed: " + NodeClient.explain(error)));
  }

  @Override
  public Mono<NodeStatus> status(URI url) {
    return Mono.defer(() -> {
      long asked = System.nanoTime();
      WorkerState worker = stateOf(url);
      return client
          .get(url, "/metrics")
          .defaultIfEmpty("")
          .map(text -> Figures.read(pool.kind(), text))
          .delayUntil(figures -> worker.needsNames(figures) ? name(url, worker) : Mono.empty())
          .delayUntil(figures ->
              pool.kind() == PoolKind.SGLANG && worker.needsFlags(figures)
                  ? client.priorityOrder(url).doOnNext(worker::flagged)
                  : Mono.empty())
          .map(figures ->
              worker.heard(figures, asked, cluster.find(url).orElseThrow().role(), lendersTo(url)))
          .doOnError(_ -> miss(url, worker));
    });
  }

  /** A worker has no such state, so it is cordoned only for this router. */
  @Override
  public Mono<NodeStatus> command(URI url, Command command) {
    return Mono.fromRunnable(() -> stateOf(url).cordon(command != Command.UNCORDON))
        .then(status(url));
  }

  /** Routing guesses at a worker's cache. */
  @Override
  public Flux<CacheEvent> cache(URI url) {
    return Flux.never();
  }

  /** Workers meet by themselves, and a decode worker's next status has the links. */
  @Override
  public Mono<Void> introduce(URI url, Introduction introduction) {
    return Mono.empty();
  }

  @Override
  public void forget(URI url) {
    Optional.ofNullable(states.remove(url)).ifPresent(WorkerState::forget);
    bootstrapPorts.remove(url);
    catalog.forget(url);
  }

  private WorkerState stateOf(URI url) {
    return states.computeIfAbsent(url, _ -> new WorkerState(url, pool, links));
  }

  /** One that lists no models must at least say that it is well. */
  private Mono<Void> name(URI url, WorkerState worker) {
    return client
        .models(url)
        .switchIfEmpty(client.get(url, "/health").map(_ -> List.of()))
        .switchIfEmpty(
            Mono.error(
                () -> new Unfit("it has neither /v1/models nor /health, so it is no worker")))
        .doOnNext(cards -> {
          catalog.heard(url, cards);
          worker.named();
        })
        .then();
  }

  private void miss(URI url, WorkerState worker) {
    worker.missed();
    catalog.forget(url);
  }

  /**
   * Pods that hold both roles keep their hand-offs to themselves, since IPC works only within one.
   */
  List<String> lendersTo(URI decode) {
    Set<String> paired = new HashSet<>();
    if (!pool.podSelector().isBlank()) {
      paired.addAll(hosts(Role.PREFILL));
      paired.retainAll(hosts(Role.DECODE));
    }
    boolean hasOwn = paired.remove(decode.getHost());
    return cluster.members().stream()
        .filter(member ->
            member.role() == Role.PREFILL && !(hasOwn && paired.contains(member.url().getHost())))
        .flatMap(member -> member.ifUp().stream())
        .map(Node::id)
        .toList();
  }

  private Set<String> hosts(Role role) {
    return cluster.ready(role).stream()
        .map(node -> node.url().getHost())
        .collect(Collectors.toSet());
  }

  @Override
  public void close() {
    client.close();
  }
}
