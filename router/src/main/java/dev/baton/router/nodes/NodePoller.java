package dev.baton.router.nodes;

import dev.baton.protocol.Introduction;
import dev.baton.protocol.NodeStatus;
import dev.baton.routing.Routing;
import dev.baton.routing.cluster.Cluster;
import dev.baton.routing.cluster.Member;
import dev.baton.routing.cluster.Node;
import io.netty.channel.ConnectTimeoutException;
import java.net.ConnectException;
import java.net.URI;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.LongUnaryOperator;
import org.springframework.core.NestedExceptionUtils;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/**
 * Watches one address: tells {@link Routing} each status and cache event of the node there, and
 * introduces lenders to it.
 */
final class NodePoller implements AutoCloseable {
  private static final Duration POLL_INTERVAL = Duration.ofMillis(250);

  /** Answering is most of what an idle node does. */
  private static final Duration IDLE_POLL_INTERVAL = Duration.ofSeconds(1);

  /** It holds up the next poll. */
  private static final Duration INTRODUCTION_WAIT = Duration.ofSeconds(1);

  /** So that a node whose cache stream keeps ending is not asked for snapshots in a tight loop. */
  private static final Duration RESUBSCRIBE_DELAY = Duration.ofMillis(250);

  private final URI url;
  private final Routing routing;
  private final Control client;
  private final Consumer<URI> listener;
  private final Disposable.Swap watch = Disposables.swap();

  /**
   * Not a {@code switchMap}, which leaves its last stream open if it is cancelled as it switches.
   */
  private final Disposable.Swap cache = Disposables.swap();

  private volatile Sinks.Empty<Void> alarm = Sinks.empty();

  /** The listener is called whenever the member at this address may have changed. */
  NodePoller(URI url, Routing routing, Control client, Consumer<URI> listener) {
    this.url = url;
    this.routing = routing;
    this.client = client;
    this.listener = listener;
  }

  /** A lost host never closes its cache stream, so each lasts only while its boot is up. */
  void start() {
    Mono<Optional<String>> poll =
        Mono.fromRunnable(() -> alarm = Sinks.empty())
            .then(poll())
            .then(Mono.fromSupplier(this::bootId));
    watch.update(
        poll.concatWith(introduce().then(pause()).then(Mono.empty()))
            .repeat()
            .distinctUntilChanged()
            .subscribe(boot -> cache.update(boot.isPresent() ? followCache().subscribe() : null)));
  }

  /** Has the next poll start at once, or as soon as the one in flight ends. */
  void wake() {
    Sinks.EmitResult _ = alarm.tryEmitEmpty(); // it may have rung already
  }

  /** Never fails: what went wrong is news of the node too. */
  Mono<Void> poll() {
    return hear(client.status(url), asked -> asked).onErrorComplete().then();
  }

  /** A poll can overtake it on the way to the node, so its answer dates from when it arrives. */
  Mono<NodeStatus> command(Command command) {
    return hear(client.command(url, command), _ -> System.nanoTime());
  }

  private Mono<NodeStatus> hear(Mono<NodeStatus> request, LongUnaryOperator dated) {
    return Mono.defer(() -> {
      long asked = System.nanoTime();
      return request
          .timeout(Cluster.SILENCE_LIMIT)
          .doOnNext(status -> routing.heard(url, status, dated.applyAsLong(asked)))
          .doOnError(error -> miss(error, asked))
          .doOnEach(_ -> listener.accept(url));
    });
  }

  private void miss(Throwable error, long asked) {
    Throwable root = NestedExceptionUtils.getMostSpecificCause(error);
    if (root instanceof TimeoutException || root instanceof ConnectTimeoutException) {
      String silence = "it has been silent for %d s".formatted(Cluster.SILENCE_LIMIT.toSeconds());
      routing.missed(url, silence, asked);
    } else if (root instanceof ConnectException) {
      routing.refused(url, asked);
    } else if (root instanceof Unfit) {
      routing.unfit(url, NodeClient.explain(root), asked);
    } else {
      routing.missed(url, NodeClient.explain(error), asked);
    }
  }

  private Optional<String> bootId() {
    return routing.cluster().find(url).flatMap(Member::ifUp).map(Node::id);
  }

  /** If it is lost, the node's next status still lacks the links, and it is made again. */
  private Mono<Void> introduce() {
    return Mono.fromSupplier(() -> routing.cluster().strangersTo(url))
        .filter(strangers -> !strangers.isEmpty())
        .flatMap(strangers ->
            client.introduce(url, new Introduction(strangers)).timeout(INTRODUCTION_WAIT))
        .onErrorComplete();
  }

  private Mono<Void> pause() {
    return Mono.defer(() ->
        alarm.asMono().take(routing.cluster().isAtRest(url) ? IDLE_POLL_INTERVAL : POLL_INTERVAL));
  }

  /** A gap ends the stream, and the next one starts with a snapshot. */
  private Mono<Void> followCache() {
    return client
        .cache(url)
        .takeWhile(event -> routing.cached(url, event))
        .onErrorComplete()
        .then(Mono.delay(RESUBSCRIBE_DELAY))
        .repeat()
        .then();
  }

  @Override
  public void close() {
    watch.dispose();
    cache.dispose();
  }
}
