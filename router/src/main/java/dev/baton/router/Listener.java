package dev.baton.router;

import dev.baton.protocol.DescriptorGuard;
import dev.baton.router.access.Secrets;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.reactor.netty.NettyReactiveWebServerFactory;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.boot.web.server.context.WebServerInitializedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;

/** Where the router listens, and how long it waits for a client. */
@Component
class Listener implements WebServerFactoryCustomizer<NettyReactiveWebServerFactory> {
  private static final Logger log = LoggerFactory.getLogger(Listener.class);

  /** For a client to make room for a write. */
  private static final Duration CLIENT_DEADLINE = Duration.ofSeconds(60);

  /** For a body that no route reads. One that is read waits for room, and gets a 408, sooner. */
  private static final Duration BODY_DEADLINE = Duration.ofMinutes(4);

  /** Longer than clients and proxies keep an unused connection, so that they close it first. */
  private static final Duration IDLE_DEADLINE = Duration.ofMinutes(15);

  private final RouterProperties settings;
  private final InetAddress address;

  Listener(RouterProperties settings, Secrets secrets) {
    this.settings = settings;
    try {
      this.address = InetAddress.getByName(settings.host());
    } catch (UnknownHostException e) {
      throw new IllegalArgumentException("baton.host names no address: " + e.getMessage());
    }
    secrets.requireEnoughFor(address, settings.hasBatonPool());
  }

  @Override
  public void customize(NettyReactiveWebServerFactory factory) {
    factory.setAddress(address);
    factory.setPort(settings.port());
    factory.addServerCustomizers(server ->
        server
            .requestTimeout(BODY_DEADLINE)
            .idleTimeout(IDLE_DEADLINE)
            .doOnBound(bound -> DescriptorGuard.addTo(bound.channel(), log::error))
            .doOnChannelInit((_, channel, _) ->
                channel.pipeline().addFirst(new WriteDeadline(CLIENT_DEADLINE))));
  }

  @EventListener
  void announce(WebServerInitializedEvent event) {
    log.info(
        "listening on {}:{} for {}",
        settings.host(),
        event.getWebServer().getPort(),
        settings.pools().values().stream()
            .map(pool ->
                pool.servedModelName().isEmpty()
                    ? pool.kind() + " workers"
                    : pool.servedModelName().getFirst())
            .collect(Collectors.joining(", ")));
  }
}
