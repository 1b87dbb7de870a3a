package dev.baton.router.intake;

import dev.baton.router.memory.Room;
import dev.baton.router.memory.Shares;
import dev.baton.router.pool.Pools;
import dev.baton.router.request.Limits;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpRequestDecorator;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;
import reactor.netty.Connection;
import reactor.netty.http.server.HttpServerRequest;

/** Reads the bodies of all requests, within one bound. */
@Component
public final class Bodies {
  private final Limits limits;
  private final Room room;

  /** A body that may be relayed is kept outside the heap, where a socket can send it as it is. */
  private final boolean relayed;

  Bodies(Limits limits, Pools pools) {
    this.limits = limits;
    this.relayed = pools.onlyBaton().isEmpty();
    long share = relayed ? Shares.RELAYED_BODIES : Shares.BODIES;
    this.room =
        new Room(Math.max(share, 2L * limits.maxBodyBytes()), "too many bodies wait to be read");
  }

  /** Reads the body, and keeps it for at most as long as {@code use} takes. */
  public Mono<Void> receive(ServerHttpRequest request, Function<Body, Mono<Void>> use) {
    HttpServerRequest http = ServerHttpRequestDecorator.getNativeRequest(request);
    Channel channel = ((Connection) http).channel();
    IntFunction<ByteBuf> allocator = relayed ? channel.alloc()::directBuffer : Unpooled::buffer;
    long announced = request.getHeaders().getContentLength();
    return Mono.using(
        () -> new BodyReader(channel.eventLoop(), room, limits),
        reader -> reader.read(http.receive(), announced, allocator).flatMap(use));
  }
}
