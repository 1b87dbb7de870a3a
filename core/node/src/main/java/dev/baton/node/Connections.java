package dev.baton.node;

import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.util.concurrent.GlobalEventExecutor;
import org.springframework.boot.reactor.netty.NettyServerCustomizer;
import reactor.netty.http.server.HttpServer;

/** A node's open connections. Thread-safe. */
final class Connections implements NettyServerCustomizer {
  private final ChannelGroup open = new DefaultChannelGroup(GlobalEventExecutor.INSTANCE, true);

  @Override
  public HttpServer apply(HttpServer server) {
    return server.doOnChannelInit((_, channel, _) -> open.add(channel));
  }

  /** And any that come later. The server would wait for cache streams, which never end. */
  void hangUp() {
    var _ = open.close();
  }
}
