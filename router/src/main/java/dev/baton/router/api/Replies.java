package dev.baton.router.api;

import dev.baton.router.answer.StreamEvent;
import dev.baton.routing.placement.Assignment;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.http.server.reactive.ServerHttpResponseDecorator;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.Connection;
import reactor.netty.http.server.HttpServerResponse;
import tools.jackson.databind.json.JsonMapper;

/** Writes response bodies. Each has one form, so the client's Accept header has no say. */
public final class Replies {
  /** Netty copies what it is given out of the heap, and takes up to 128 buffers ahead. */
  private static final int SLICE_BYTES = 4 << 10;

  static final int MAX_UNSLICED_BYTES = 128 * SLICE_BYTES;

  private Replies() {}

  public static Mono<Void> json(ServerHttpResponse response, Object value) {
    return bytes(
        response, MediaType.APPLICATION_JSON, JsonMapper.shared().writeValueAsBytes(value));
  }

  public static Mono<Void> bytes(ServerHttpResponse response, MediaType type, byte[] body) {
    response.getHeaders().setContentType(type);
    response.getHeaders().setContentLength(body.length);
    if (body.length <= MAX_UNSLICED_BYTES) {
      return response.writeWith(Mono.just(response.bufferFactory().wrap(body)));
    }
    return response.writeWith(
        Flux.range(0, Math.ceilDiv(body.length, SLICE_BYTES))
            .map(slice -> slice * SLICE_BYTES)
            .map(from -> ByteBuffer.wrap(body, from, Math.min(SLICE_BYTES, body.length - from)))
            .map(response.bufferFactory()::wrap));
  }

  /**
   * Reactor Netty flushes as soon as no more are ready. Not {@code writeAndFlushWith}: it puts each
   * event in a {@code concat} of its own, which can lose a request from the client's thread while a
   * node's thread emits, and then never goes on.
   */
  static Mono<Void> events(ServerHttpResponse response, Flux<StreamEvent> events) {
    announceEvents(response.getHeaders());
    return response.writeWith(
        events
            .map(event -> event.text().getBytes(StandardCharsets.UTF_8))
            .map(response.bufferFactory()::wrap));
  }

  public static void announceEvents(HttpHeaders headers) {
    headers.set(HttpHeaders.CONTENT_TYPE, "text/event-stream;charset=UTF-8");
    headers.setCacheControl("no-cache");
    // nginx would otherwise hold tokens back until its buffer is full.
    headers.set("x-accel-buffering", "no");
  }

  public static void nameNodes(HttpHeaders headers, Assignment nodes) {
    headers.set("x-baton-decode", nodes.decode().id());
    nodes.prefill().ifPresent(node -> headers.set("x-baton-prefill", node.id()));
  }

  /** Closes the connection without waiting for what is still unsent. */
  static void hangUp(ServerHttpResponse response) {
    HttpServerResponse connection = ServerHttpResponseDecorator.getNativeResponse(response);
    connection.withConnection(Connection::dispose);
  }
}
