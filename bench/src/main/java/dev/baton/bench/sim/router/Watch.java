package dev.baton.bench.sim.router;

import dev.baton.handoff.Cancellable;
import dev.baton.handoff.Outlet;
import dev.baton.protocol.CacheEvent;
import dev.baton.protocol.NodeStatus;
import dev.baton.protocol.Peer;
import dev.baton.routing.Routing;
import dev.baton.routing.cluster.Member;
import java.net.ConnectException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Polls one address, introduces lenders to its node, and follows that node's cache. */
final class Watch {
  private static final Duration POLL_INTERVAL = Duration.ofMillis(250);
  private static final Duration IDLE_POLL_INTERVAL = Duration.ofSeconds(1);

  private final Router router;
  private final Routing routing;
  private final URI url;
  private @Nullable Cancellable feed;
  private long polls;
  private boolean polling;
  private boolean wokenMeanwhile;
  private boolean draining;

  Watch(Router router, Routing routing, URI url) {
    this.router = router;
    this.routing = routing;
    this.url = url;
  }

  /** Has the next poll start at once, or as soon as the one in flight ends. */
  void wake() {
    wokenMeanwhile = polling;
    if (!polling) {
      poll();
    }
  }

  private void poll() {
    polls++;
    polling = true;
    long asked = router.host().nanos();
    router.await(
        router
            .call(url, node -> node.service().status())
            .handle((status, error) -> report(status, error, asked)),
        report -> {
          report.run();
          noticeDrain();
          introduce();
          follow();
          pause();
        });
  }

  private void pause() {
    polling = false;
    if (wokenMeanwhile) {
      wake();
      return;
    }
    long last = polls;
    router
        .host()
        .after(
            routing.cluster().isAtRest(url) ? IDLE_POLL_INTERVAL : POLL_INTERVAL,
            () -> {
              if (polls == last) {
                poll();
              }
            });
  }

  /** A draining node's streams can move only once its peers have been introduced to it. */
  private void noticeDrain() {
    boolean known = draining;
    draining = routing.cluster().find(url).orElseThrow().state() == Member.State.DRAINING;
    if (draining && !known) {
      router.wakeAll();
    }
  }

  private Runnable report(NodeStatus status, @Nullable Throwable error, long asked) {
    return switch (error) {
      case null -> () -> routing.heard(url, status, asked);
      case ConnectException _ -> () -> routing.refused(url, asked);
      default -> () -> routing.missed(url, String.valueOf(error.getMessage()), asked);
    };
  }

  private void introduce() {
    List<Peer> strangers = routing.cluster().strangersTo(url);
    if (!strangers.isEmpty()) {
      router.post(url, node -> node.service().puller().meet(strangers));
    }
  }

  /** A feed that has ended is opened again after the next poll. */
  private void follow() {
    if (routing.cluster().find(url).flatMap(Member::ifUp).isEmpty()) {
      unfollow();
    } else if (feed == null) {
      Outlet<CacheEvent> events =
          new Outlet<>() {
            @Override
            public void send(CacheEvent event) {
              if (!routing.cached(url, event)) {
                unfollow();
              }
            }

            @Override
            public void close() {
              unfollow();
            }
          };
      feed = router.stream(url, (node, out) -> node.service().watchCache(out), events);
    }
  }

  private void unfollow() {
    if (feed != null) {
      feed.cancel();
      feed = null;
    }
  }
}
