package dev.baton.node.join;

import dev.baton.protocol.HostName;
import dev.baton.protocol.trust.Join;
import dev.baton.protocol.trust.Trust;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;

/** The routers that a node joins. It keeps asking them, since they keep nothing over a restart. */
public final class Routers {
  /** It holds up the node's exit, and a router that misses it finds out by itself. */
  private static final Duration LEAVE_WAIT = Duration.ofSeconds(1);

  private final InetAddress host;
  private final List<RouterGroup> groups;
  private final CountDownLatch left = new CountDownLatch(1);
  private volatile @Nullable Join farewell;

  /** Throws, naming the flag, if a node that listens on {@code host} could never join. */
  public Routers(JoinSettings settings, InetAddress host, Trust trust) {
    this.host = host;
    List<URI> urls = settings.routers();
    if (!urls.isEmpty() && !Join.isPossibleWith(trust)) {
      throw new IllegalArgumentException(
          "--router-url needs %s, the same on every router and node".formatted(Join.LONG_TOKEN));
    }
    groups =
        urls.stream()
            .map(url ->
                new RouterGroup(
                    url,
                    InetAddress::getAllByName,
                    new RouterClient(url, settings.routerCa(), trust)))
            .toList();
    if (host.isLoopbackAddress()) {
      groups.forEach(Routers::requireOnThisHost);
    }
  }

  private static void requireOnThisHost(RouterGroup group) {
    List<InetAddress> addresses = group.lookUp();
    if (!addresses.isEmpty() && addresses.stream().noneMatch(Routers::isOwn)) {
      throw new IllegalArgumentException(
          "the router at %s is on another host, and this node listens on loopback; set --host to an address that the router can reach"
              .formatted(group.url()));
    }
  }

  private static boolean isOwn(InetAddress address) {
    try {
      return address.isLoopbackAddress()
          || address.isAnyLocalAddress()
          || NetworkInterface.getByInetAddress(address) != null;
    } catch (SocketException _) {
      return true; // the router makes the same check
    }
  }

  /** Call it once the node's port is open. Each URL has a thread, since a lookup can block. */
  public void join(String id, int port, BooleanSupplier isServing) {
    String url = "http://" + HostName.inUrl(host) + ":" + port;
    farewell = new Join(Join.LEAVE, id, url);
    Join join = new Join(Join.JOIN, id, url);
    for (RouterGroup group : groups) {
      Thread.ofPlatform().name("join").daemon().start(() -> keepJoining(group, join, isServing));
    }
  }

  private void keepJoining(RouterGroup group, Join join, BooleanSupplier isServing) {
    try {
      do {
        if (isServing.getAsBoolean()) {
          group.renew(join);
        }
      } while (!left.await(Join.RENEWAL.toMillis(), TimeUnit.MILLISECONDS));
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  /** Call it once the node has drained. */
  public void leave() {
    left.countDown();
    Join last = farewell;
    if (last != null && !groups.isEmpty()) {
      Flux.fromIterable(groups).flatMap(group -> group.tell(last)).take(LEAVE_WAIT).blockLast();
    }
  }
}
