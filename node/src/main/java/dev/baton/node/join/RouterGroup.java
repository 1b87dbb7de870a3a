package dev.baton.node.join;

import dev.baton.protocol.HostName;
import dev.baton.protocol.trust.Join;
import java.net.InetAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The routers at all addresses of one URL's host. It logs each change of a standing once. */
final class RouterGroup {
  private static final Logger LOG = LoggerFactory.getLogger(RouterGroup.class);

  private final URI url;
  private final HostName host;
  private final RouterClient client;
  private volatile Map<InetAddress, Standing> standings = Map.of();
  private boolean resolves = true;

  RouterGroup(URI url, HostName.Resolver resolver, RouterClient client) {
    this.url = url;
    this.host = new HostName(url.getHost(), resolver);
    this.client = client;
  }

  URI url() {
    return url;
  }

  /** Blocks. Only one thread calls it. */
  List<InetAddress> lookUp() {
    try {
      host.lookUp();
      resolves = true;
    } catch (UnknownHostException e) {
      if (resolves) {
        LOG.warn("The name in {} does not resolve, and is tried again: {}", url, e.getMessage());
      }
      resolves = false;
    }
    return addresses();
  }

  /** Blocks until every router has answered or failed to, and tells where the node stands. */
  Map<InetAddress, Standing> renew(Join join) {
    Map<InetAddress, Standing> before = standings;
    standings = Objects.requireNonNull(send(join, lookUp()).block());
    for (InetAddress address : addresses()) {
      Standing now = standings.get(address);
      if (now != null && !now.equals(before.get(address))) {
        report(address, now);
      }
    }
    return standings;
  }

  /** Tells the routers that are known, with no lookup. */
  Mono<Void> tell(Join leave) {
    return send(leave, addresses()).then();
  }

  private List<InetAddress> addresses() {
    Map<InetAddress, Standing> last = standings;
    return host.addresses(
        address -> last.containsKey(address) && !(last.get(address) instanceof Standing.Unreached));
  }

  private Mono<Map<InetAddress, Standing>> send(Join join, List<InetAddress> addresses) {
    return Flux.fromIterable(addresses)
        .flatMap(address -> client.send(join, address).map(now -> Map.entry(address, now)))
        .collectMap(Map.Entry::getKey, Map.Entry::getValue);
  }

  private void report(InetAddress address, Standing standing) {
    String router =
        url + (HostName.isAddress(url.getHost()) ? "" : " (" + HostName.inUrl(address) + ")");
    switch (standing) {
      case Standing.Joined(String pool) ->
          LOG.info("It has joined the pool {} of the router at {}", pool, router);
      case Standing.Refused(String reason) ->
          LOG.error("The router at {} refuses this node: {}", router, reason);
      case Standing.Unreached(String reason) ->
          LOG.warn("Waiting for the router at {}: {}", router, reason);
    }
  }
}
