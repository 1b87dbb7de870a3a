package dev.baton.rpc;

import io.netty.channel.ChannelOption;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollChannelOption;
import java.time.Duration;
import reactor.netty.http.server.HttpServer;

/**
 * Has the kernel close a connection whose other end takes no bytes for so long, which cancels the
 * work behind it. A router whose host has vanished never closes its own.
 */
public record StallTimeout(Duration limit) {
  public HttpServer apply(HttpServer server) {
    HttpServer probing = server.childOption(ChannelOption.SO_KEEPALIVE, true);
    return Epoll.isAvailable()
        ? probing.childOption(
            EpollChannelOption.TCP_USER_TIMEOUT, Math.toIntExact(limit.toMillis()))
        : probing;
  }
}
