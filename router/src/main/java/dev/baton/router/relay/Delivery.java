package dev.baton.router.relay;

import dev.baton.router.answer.StreamEvent;
import dev.baton.router.answer.Usage;
import dev.baton.router.api.Replies;
import dev.baton.router.error.ApiException;
import dev.baton.router.timeline.Recording;
import dev.baton.routing.placement.Assignment;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.flush.FlushConsolidationHandler;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.http.server.reactive.ServerHttpResponseDecorator;
import reactor.core.publisher.MonoSink;
import reactor.netty.NettyPipeline;
import reactor.netty.http.server.HttpServerResponse;

/**
 * Writes an answer straight to its client's connection. Nothing is written before the first part,
 * so a failure until then is an HTTP error. A client that falls behind holds up only its own
 * workers' writes.
 */
final class Delivery implements Outlet {
  private static final int MAX_COPIED_BYTES = 4096;
  private static final int CRLF = '\r' << 8 | '\n';

  private final ServerHttpResponse response;
  private final Channel channel;
  private final Recording recording;
  private final Upload upload;
  private final MonoSink<Void> done;
  private @Nullable Source source;
  private @Nullable ChannelHandlerContext chunksGoTo;
  private boolean begun;
  private boolean paused;

  Delivery(
      ServerHttpResponse response,
      Channel channel,
      Recording recording,
      Upload upload,
      MonoSink<Void> done) {
    this.response = response;
    this.channel = channel;
    this.recording = recording;
    this.upload = upload;
    this.done = done;
  }

  void drawFrom(Source answer) {
    source = answer;
    answer.start();
  }

  @Override
  public void write(ByteBuf part, Assignment nodes, boolean isStream) {
    if (begun) {
      send(part);
      return;
    }
    AnswerMarks.idIn(part).ifPresent(recording::answersAs);
    // The headers leave together with the first part, when this is removed.
    FlushConsolidationHandler cork = new FlushConsolidationHandler(Integer.MAX_VALUE, true);
    channel.pipeline().addFirst("cork", cork);
    begin(part, nodes, isStream);
    send(part);
    channel.pipeline().remove(cork);
    upload.close();
    recording.delivered(Usage.NONE);
  }

  private void send(ByteBuf part) {
    if (!part.isReadable()) {
      part.release();
      return;
    }
    ChannelFuture written =
        chunksGoTo == null || part.readableBytes() > MAX_COPIED_BYTES
            ? channel.writeAndFlush(part)
            : chunksGoTo.writeAndFlush(chunk(part));
    if (!channel.isWritable() && !paused) {
      pause(true);
      written.addListener(_ -> pause(false));
    }
  }

  /**
   * Netty's encoder would make three buffers and three promises of it, which costs more than a
   * copy.
   */
  private static ByteBuf chunk(ByteBuf part) {
    String size = Integer.toHexString(part.readableBytes());
    ByteBuf chunk =
        part.alloc().directBuffer(size.length() + part.readableBytes() + 2 * Short.BYTES);
    ByteBufUtil.writeAscii(chunk, size);
    chunk.writeShort(CRLF).writeBytes(part).writeShort(CRLF);
    part.release();
    return chunk;
  }

  private void begin(ByteBuf first, Assignment nodes, boolean isStream) {
    begun = true;
    HttpHeaders headers = response.getHeaders();
    Replies.nameNodes(headers, nodes);
    if (isStream) {
      Replies.announceEvents(headers);
    } else {
      headers.set(HttpHeaders.CONTENT_TYPE, MediaType.APPLICATION_JSON_VALUE);
      headers.setContentLength(first.readableBytes());
    }
    HttpServerResponse connection = ServerHttpResponseDecorator.getNativeResponse(response);
    response.setComplete().then(connection.sendHeaders().then()).onErrorComplete().subscribe();
    if (connection.hasSentHeaders()
        && connection
            .responseHeaders()
            .containsValue(HttpHeaderNames.TRANSFER_ENCODING, HttpHeaderValues.CHUNKED, true)) {
      chunksGoTo = channel.pipeline().context(NettyPipeline.HttpCodec);
    }
  }

  private void pause(boolean on) {
    paused = on;
    Objects.requireNonNull(source).pause(on);
  }

  @Override
  public void end(Usage usage) {
    recording.delivered(usage);
    recording.answered();
    done.success();
  }

  @Override
  public void fail(ApiException error, @Nullable StreamEvent last) {
    if (!begun) {
      done.error(error);
      return;
    }
    recording.failed(error);
    if (last != null) {
      var _ = channel.writeAndFlush(ByteBufUtil.writeUtf8(channel.alloc(), last.text()));
    }
    done.success();
  }
}
