package dev.baton.router.dispatch;

import dev.baton.router.nodes.NodeClient;
import dev.baton.router.pool.Pool;
import dev.baton.router.pool.Pools;
import dev.baton.routing.Move;
import dev.baton.routing.Routing;
import dev.baton.routing.cluster.Cluster;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Lets time pass for routing, and asks draining nodes for the streams that it wants to move. */
@Component
final class Ticker implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Ticker.class);

  /** Routing asks again if a stream does not move. */
  private static final Duration YIELD_WAIT = Duration.ofSeconds(1);

  /**
   * After so many, ticks stop until every event loop has had a turn. Routing takes that gap for the
   * router's own, and not for the silence of the nodes that a held-up loop would have heard.
   */
  private static final int TICKS_UNCHECKED = 10;

  private final NodeClient client;
  private final Pools pools;
  private final Thread thread = Thread.ofPlatform().name("ticker").daemon().unstarted(this::run);

  Ticker(Pools pools, NodeClient client) {
    this.pools = pools;
    this.client = client;
    thread.start();
  }

  private void run() {
    try {
      for (long ticks = 1; ; ticks++) {
        Thread.sleep(Routing.TICK);
        tick(ticks % TICKS_UNCHECKED == 0);
      }
    } catch (InterruptedException _) {
      // The router is stopping.
    }
  }

  private void tick(boolean thenCheck) throws InterruptedException {
    try {
      for (Pool pool : pools.all()) {
        pool.routing().tick().forEach(this::ask);
      }
      if (thenCheck) {
        EventLoops.awaitRoundTrip(Cluster.SILENCE_LIMIT);
      }
    } catch (RuntimeException e) {
      log.error("routing failed unexpectedly", e);
    }
  }

  private void ask(Move move) {
    client
        .askToYield(move.url(), move.attemptId())
        .timeout(YIELD_WAIT)
        .onErrorComplete()
        .subscribe();
  }

  @Override
  public void close() {
    thread.interrupt();
  }
}
