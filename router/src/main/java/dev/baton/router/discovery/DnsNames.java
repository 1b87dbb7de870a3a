package dev.baton.router.discovery;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.baton.protocol.HostName;
import dev.baton.protocol.trust.Encryption;
import dev.baton.router.access.Secrets;
import dev.baton.router.pool.Pool;
import dev.baton.router.pool.PoolSettings;
import dev.baton.router.pool.Pools;
import dev.baton.router.wire.WorkerUrls;
import dev.baton.routing.cluster.Member;
import java.net.InetAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Function;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.cloud.client.ServiceInstance;
import org.springframework.stereotype.Component;

/**
 * Finds a node at each address of the names in the pools' URLs. Connections then go to addresses,
 * so no cache of Netty's stands between a name and its nodes.
 */
@Component
final class DnsNames extends ServiceTable implements AutoCloseable {
  /** Of its services' names. */
  static final String SUFFIX = ".dns";

  private static final Logger log = LoggerFactory.getLogger(DnsNames.class);
  private static final Duration INTERVAL = Duration.ofSeconds(2);
  private static final Duration FIRST_LOOKUP_WAIT = Duration.ofSeconds(2);

  /** A lookup can block for many seconds, and must not hold up discovery. */
  private static final int MAX_LOOKUPS = 8;

  private final Map<String, HostName> names = new HashMap<>();
  private final Set<String> failing = ConcurrentHashMap.newKeySet();
  private final HostName.Resolver resolver;
  private final ScheduledExecutorService threads =
      Executors.newScheduledThreadPool(
          MAX_LOOKUPS, Thread.ofPlatform().name("dns-", 0).daemon().factory());

  DnsNames(Pools pools, Secrets secrets, ObjectProvider<HostName.Resolver> resolvers)
      throws InterruptedException {
    resolver = resolvers.getIfAvailable(() -> InetAddress::getAllByName);
    for (Pool pool : pools.all()) {
      for (ListedAs kind : ListedAs.values()) {
        add(pool, kind, secrets.encryption());
      }
    }
    CountDownLatch first = new CountDownLatch(names.size());
    names.forEach((text, name) -> {
      Runnable lookUp = () -> lookUp(text, name);
      threads.execute(() -> {
        lookUp.run();
        first.countDown();
      });
      var _ =
          threads.scheduleWithFixedDelay(
              lookUp, INTERVAL.toMillis(), INTERVAL.toMillis(), MILLISECONDS);
    });
    var _ = first.await(FIRST_LOOKUP_WAIT.toMillis(), MILLISECONDS);
  }

  /** Behind a proxy's TLS a node keeps its name, which other nodes need for the certificate too. */
  static boolean follows(URI url, PoolSettings pool, Encryption encryption) {
    boolean proxied =
        !pool.kind().isForeign() && encryption == Encryption.OFF && url.getScheme().equals("https");
    return !HostName.isAddress(url.getHost()) && !proxied;
  }

  private void add(Pool pool, ListedAs kind, Encryption encryption) {
    String service = Services.of(pool.name(), kind) + SUFFIX;
    Map<URI, HostName> named = new LinkedHashMap<>();
    for (URI url : Services.urls(pool.settings(), kind)) {
      if (follows(url, pool.settings(), encryption)) {
        named.put(url, names.computeIfAbsent(url.getHost(), host -> new HostName(host, resolver)));
      }
    }
    offer(
        service,
        () ->
            named.entrySet().stream()
                .flatMap(entry -> nodes(pool, entry.getKey(), entry.getValue()))
                .<ServiceInstance>map(url -> new Instance(service, url))
                .toList());
  }

  private static Stream<URI> nodes(Pool pool, URI url, HostName name) {
    Function<InetAddress, URI> node =
        pool.settings().kind().isForeign()
            ? address -> WorkerUrls.at(url, address)
            : address -> Instance.origin(url, HostName.inUrl(address));
    return name
        .addresses(address ->
            pool.routing().cluster().find(node.apply(address)).flatMap(Member::ifUp).isPresent())
        .stream()
        .map(node);
  }

  private void lookUp(String text, HostName name) {
    try {
      name.lookUp();
      if (failing.remove(text)) {
        log.info("the name {} resolves again", text);
      }
    } catch (UnknownHostException e) {
      if (failing.add(text)) {
        log.warn(
            "the name {} does not resolve, so it keeps the nodes that it had, if any: {}",
            text,
            e.getMessage());
      }
    }
  }

  @Override
  public String description() {
    return "the addresses of the names in the pools' URLs";
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }
}
