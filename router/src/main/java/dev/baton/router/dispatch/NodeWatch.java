package dev.baton.router.dispatch;

import dev.baton.protocol.Introduction;
import dev.baton.protocol.Peer;
import dev.baton.routing.cluster.Cluster;
import dev.baton.routing.cluster.Member;
import dev.baton.routing.cluster.RefusedPair;
import io.netty.channel.ConnectTimeoutException;
import java.net.ConnectException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeoutException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.stereotype.Component;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/**
 * Keeps the {@link Cluster} current by polling every node, introduces nodes that have not met, and
 * tells attempts when their node goes.
 */
@Component
public final class NodeWatch implements InitializingBean, AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(NodeWatch.class);

  private static final Duration POLL_INTERVAL = Duration.ofMillis(250);

  /** Answering is most of what an idle node does. */
  private static final Duration IDLE_POLL_INTERVAL = Duration.ofSeconds(1);

  /** How long an operator waits for a slow node before seeing its last status instead. */
  private static final Duration REFRESH_DEADLINE = Duration.ofSeconds(3);

  /** It holds up the next poll. */
  private static final Duration INTRODUCTION_WAIT = Duration.ofSeconds(2);

  private final Cluster cluster;
  private final NodeClient client;
  private final Disposable.Composite polls = Disposables.composite();

  /** Replays its last signal, so an attempt also learns of a loss just before it subscribed. */
  private final Sinks.Many<URI> changes = Sinks.many().replay().latest();

  private List<RefusedPair> refusedPairs = List.of();

  NodeWatch(Cluster cluster, NodeClient client) {
    this.cluster = cluster;
    this.client = client;
  }

  @Override
  public void afterPropertiesSet() {
    for (Member member : cluster.members()) {
      URI url = member.url();
      polls.add(poll(url).then(introduce(url)).then(pause(url)).repeat().subscribe());
    }
  }

  /** Asks every node now. */
  public Mono<Void> refresh() {
    return Flux.fromIterable(cluster.members())
        .flatMap(member -> poll(member.url()))
        .take(REFRESH_DEADLINE)
        .then();
  }

  /** Signals once that this boot is down or has been replaced. */
  Mono<URI> loss(Peer peer) {
    return changes.asFlux().filter(_ -> !cluster.isReady(peer)).next();
  }

  private Mono<Void> poll(URI url) {
    return Mono.defer(() -> {
      long asked = System.nanoTime();
      return client
          .status(url)
          .timeout(Cluster.SILENCE_LIMIT)
          .doOnNext(status -> apply(url, () -> cluster.heard(url, status, asked)))
          .doOnError(error -> apply(url, () -> miss(url, error, asked)))
          .onErrorComplete()
          .then();
    });
  }

  private Mono<Long> pause(URI url) {
    return Mono.defer(() -> Mono.delay(cluster.isAtRest(url) ? IDLE_POLL_INTERVAL : POLL_INTERVAL));
  }

  /** If it is lost, the node's next status still lacks the links, and it is made again. */
  private Mono<Void> introduce(URI url) {
    return Mono.fromSupplier(() -> cluster.strangersTo(url))
        .filter(strangers -> !strangers.isEmpty())
        .flatMap(strangers ->
            client.introduce(url, new Introduction(strangers)).timeout(INTRODUCTION_WAIT))
        .onErrorComplete();
  }

  private void miss(URI url, Throwable error, long asked) {
    Throwable root = NestedExceptionUtils.getMostSpecificCause(error);
    if (root instanceof TimeoutException || root instanceof ConnectTimeoutException) {
      String silence = "it has been silent for %d s".formatted(Cluster.SILENCE_LIMIT.toSeconds());
      cluster.missed(url, silence, asked, System.nanoTime());
    } else if (root instanceof ConnectException) {
      cluster.refused(url, asked);
    } else {
      cluster.missed(url, NodeClient.explain(error), asked, System.nanoTime());
    }
  }

  private synchronized void apply(URI url, Runnable update) {
    Member before = cluster.member(url);
    update.run();
    Member after = cluster.member(url);
    if (!Objects.equals(before.id(), after.id())
        || !Objects.equals(before.problem(), after.problem())) {
      report(after);
      reportRefusedPairs();
      changes.tryEmitNext(url).orThrow();
    }
  }

  private static void report(Member member) {
    if (member.problem() == null) {
      log.info("{} node {} at {} is ready", member.role(), member.id(), member.url());
    } else if (member.id() == null) {
      log.info("waiting for the {} node at {}: {}", member.role(), member.url(), member.problem());
    } else {
      log.warn(
          "{} node {} at {} is not in use: {}",
          member.role(),
          member.id(),
          member.url(),
          member.problem());
    }
  }

  private void reportRefusedPairs() {
    List<RefusedPair> now = cluster.refusedPairs();
    for (RefusedPair pair : now) {
      if (!refusedPairs.contains(pair)) {
        log.warn(
            "prefill node {} and decode node {} are not paired: they differ in {}",
            pair.from(),
            pair.to(),
            String.join(", ", pair.differences()));
      }
    }
    refusedPairs = now;
  }

  @Override
  public void close() {
    polls.dispose();
  }
}
