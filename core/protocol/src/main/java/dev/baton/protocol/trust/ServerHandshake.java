package dev.baton.protocol.trust;

import static dev.baton.protocol.trust.LoopbackProof.CHALLENGE_BYTES;
import static dev.baton.protocol.trust.LoopbackProof.PROOF_BYTES;
import static java.nio.charset.StandardCharsets.US_ASCII;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.AttributeKey;
import java.security.MessageDigest;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A node's end of a connection. The first byte tells TLS, the {@link LoopbackProof} and plain HTTP
 * apart, so one port serves both the cluster and an orchestrator's probes.
 */
public final class ServerHandshake extends Handshake {
  private static final AttributeKey<Boolean> PROVED = AttributeKey.valueOf("baton.proved");
  private static final byte TLS_HANDSHAKE = 22;
  private static final byte[] PLAIN_ONLY =
      "HTTP/1.1 400 Bad Request\r\nContent-Length: 0\r\n\r\n".getBytes(US_ASCII);

  private @Nullable LoopbackProof proof;

  private ServerHandshake(Trust trust) {
    super(trust);
  }

  /** Call it before the channel reads. */
  public static void addTo(Channel channel, Trust trust) {
    channel.pipeline().addFirst(new ServerHandshake(trust));
  }

  /** Whether the other end has proved the token. */
  public static boolean isProved(Channel channel) {
    return channel.hasAttr(PROVED);
  }

  /** The deadline outlasts this handler, so it also ends a plain request that never finishes. */
  @Override
  public void handlerAdded(ChannelHandlerContext context) {
    if (trust.encrypts()) {
      Channel channel = context.channel();
      Runnable dropStranger =
          () -> {
            if (!isProved(channel)) {
              var _ = channel.close();
            }
          };
      Future<?> deadline =
          context.executor().schedule(dropStranger, DEADLINE.toSeconds(), TimeUnit.SECONDS);
      channel.closeFuture().addListener(_ -> deadline.cancel(false));
    }
  }

  @Override
  protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
    byte first = in.getByte(in.readerIndex());
    if (first != TLS_HANDSHAKE && first != LoopbackProof.MARK) {
      context.pipeline().remove(this);
    } else if (!trust.encrypts()) {
      in.skipBytes(in.readableBytes());
      context
          .writeAndFlush(Unpooled.wrappedBuffer(PLAIN_ONLY))
          .addListener(ChannelFutureListener.CLOSE);
    } else if (first == TLS_HANDSHAKE) {
      startTls(context);
    } else if (proof == null) {
      answerChallenge(context, in);
    } else if (in.readableBytes() > PROOF_BYTES) {
      checkProof(context, in, proof);
    }
  }

  private void answerChallenge(ChannelHandlerContext context, ByteBuf in) {
    if (in.readableBytes() > CHALLENGE_BYTES) {
      Channel channel = context.channel();
      byte[] clients = read(in.skipBytes(1), CHALLENGE_BYTES);
      byte[] own = LoopbackProof.newChallenge();
      proof =
          new LoopbackProof(
              trust.token(), channel.remoteAddress(), clients, channel.localAddress(), own);
      send(context, own, proof.ofNode());
    }
  }

  private void checkProof(ChannelHandlerContext context, ByteBuf in, LoopbackProof expected) {
    if (MessageDigest.isEqual(read(in.skipBytes(1), PROOF_BYTES), expected.ofClient())
        && LoopbackProof.isLoopback(context.channel().remoteAddress())) {
      context.channel().attr(PROVED).set(true);
      context.read(); // the next handler has asked for bytes, and these were not for it
      context.pipeline().remove(this);
    } else {
      in.skipBytes(in.readableBytes());
      var _ = context.close();
    }
  }

  private void startTls(ChannelHandlerContext context) {
    SslHandler tls = tls(trust.tls().createSSLEngine(), false);
    Channel channel = context.channel();
    tls.handshakeFuture()
        .addListener(done -> {
          if (done.isSuccess()) {
            channel.attr(PROVED).set(true);
          }
        });
    context.pipeline().addAfter(context.name(), null, new QuietRefusal()).replace(this, null, tls);
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
    var _ = context.close();
  }

  /** The caller reports a failed handshake. Here any stranger could fill the log with them. */
  private static final class QuietRefusal extends ChannelInboundHandlerAdapter {
    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
      if (isProved(context.channel())) {
        context.fireExceptionCaught(failure);
      } else {
        var _ = context.close();
      }
    }
  }
}
