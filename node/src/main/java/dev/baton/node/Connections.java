package dev.baton.node;

import dev.baton.protocol.trust.ServerHandshake;
import dev.baton.protocol.trust.Trust;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.util.concurrent.GlobalEventExecutor;
import org.springframework.boot.reactor.netty.NettyServerCustomizer;
import reactor.netty.http.server.HttpServer;

/** A node's open connections. Thread-safe. */
final class Connections implements NettyServerCustomizer {
  private final ChannelGroup open = new DefaultChannelGroup(GlobalEventExecutor.INSTANCE, true);
  private final Trust trust;

  Connections(Trust trust) {
    this.trust = trust;
  }

  @Override
  public HttpServer apply(HttpServer server) {
    return server.doOnChannelInit((_, channel, _) -> {
      ServerHandshake.addTo(channel, trust);
      open.add(channel);
    });
  }

  /** And any that come later. The server would wait for cache streams, which never end. */
  void hangUp() {
    var _ = open.close();
  }
}
