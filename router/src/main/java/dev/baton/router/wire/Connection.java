package dev.baton.router.wire;

import dev.baton.router.nodes.NodeClient;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.socket.DuplexChannel;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.HttpClientCodec;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.LastHttpContent;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import reactor.netty.NettyPipeline;

/** One connection to a worker, which carries one {@link WorkerRequest} at a time. */
final class Connection extends SimpleChannelInboundHandler<HttpObject> {
  private final Channel channel;
  private final Consumer<Connection> pool;
  private @Nullable WorkerRequest post;
  private ChannelFuture written;
  private boolean reusable = true;
  private long idleSinceNanos;

  Connection(Channel channel, Consumer<Connection> pool) {
    this.channel = channel;
    this.pool = pool;
    this.written = channel.newSucceededFuture();
    if (channel.isActive()) {
      HttpDecoderConfig reading = new HttpDecoderConfig().setMaxChunkSize(Integer.MAX_VALUE);
      channel
          .pipeline()
          .addBefore(
              NettyPipeline.ReactiveBridge, "http", new HttpClientCodec(reading, false, false))
          .addBefore(NettyPipeline.ReactiveBridge, "line", this);
      channel.config().setAutoRead(true);
    }
    channel
        .closeFuture()
        .addListener(_ -> channel.eventLoop().execute(() -> broke("it closed the connection")));
  }

  void send(WorkerRequest next, FullHttpRequest request) {
    post = next;
    written = channel.writeAndFlush(request);
  }

  boolean isFresh() {
    return channel.isActive()
        && System.nanoTime() - idleSinceNanos < Connections.MAX_IDLE.toNanos();
  }

  void pause(boolean paused) {
    channel.config().setAutoRead(!paused);
  }

  void shutdownOutput() {
    reusable = false;
    var _ = ((DuplexChannel) channel).shutdownOutput();
  }

  void close() {
    post = null;
    var _ = channel.close();
  }

  @Override
  protected void channelRead0(ChannelHandlerContext context, HttpObject message) {
    WorkerRequest current = post;
    if (current == null || message.decoderResult().isFailure()) {
      broke("its answer is cut short, or is not HTTP");
      return;
    }
    if (message instanceof HttpResponse head) {
      reusable &= HttpUtil.isKeepAlive(head);
      current.head(head);
    }
    if (message instanceof HttpContent content) {
      current.content(content.content(), channel.alloc());
    }
    if (message instanceof LastHttpContent) {
      rest();
      current.end();
    }
  }

  @Override
  public void channelReadComplete(ChannelHandlerContext context) {
    if (post != null) {
      post.lull();
    }
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable error) {
    broke(NodeClient.explain(error));
  }

  /** A worker may answer before it has read the whole request. */
  private void rest() {
    post = null;
    if (reusable && written.isSuccess()) {
      pause(false);
      idleSinceNanos = System.nanoTime();
      pool.accept(this);
    } else {
      close();
    }
  }

  private void broke(String reason) {
    WorkerRequest current = post;
    close();
    if (current != null) {
      current.broke(reason);
    }
  }
}
