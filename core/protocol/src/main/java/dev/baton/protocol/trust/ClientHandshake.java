package dev.baton.protocol.trust;

import static dev.baton.protocol.trust.LoopbackProof.CHALLENGE_BYTES;
import static dev.baton.protocol.trust.LoopbackProof.PROOF_BYTES;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.ssl.NotSslRecordException;
import io.netty.handler.ssl.SslHandler;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.security.MessageDigest;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * The calling end of a connection to a node. The handlers after it hear that the channel is active
 * only once the node has proved the token, so nothing is ever sent to one that has not. The address
 * that was really connected chooses between the {@link LoopbackProof} and TLS.
 */
public final class ClientHandshake extends Handshake {
  private final byte[] challenge = LoopbackProof.newChallenge();
  private @Nullable Future<?> deadline;
  private boolean over;

  private ClientHandshake(Trust trust) {
    super(trust);
  }

  /** Call it before the channel connects. With encryption off it does nothing. */
  public static void addTo(Channel channel, Trust trust) {
    if (trust.encrypts()) {
      channel.pipeline().addFirst(new ClientHandshake(trust));
    }
  }

  @Override
  public void channelActive(ChannelHandlerContext context) {
    Runnable giveUp = () -> fail(context, new TimeoutException("it is silent in the handshake"));
    deadline = context.executor().schedule(giveUp, DEADLINE.toSeconds(), TimeUnit.SECONDS);
    if (LoopbackProof.isLoopback(context.channel().remoteAddress())) {
      send(context, challenge);
    } else {
      startTls(context);
    }
    context.read();
  }

  @Override
  protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
    if (in.getByte(in.readerIndex()) != LoopbackProof.MARK) {
      in.skipBytes(in.readableBytes());
      fail(context, Mismatch.NODE_IS_PLAIN.exception());
    } else if (in.readableBytes() >= 1 + CHALLENGE_BYTES + PROOF_BYTES) {
      Channel channel = context.channel();
      byte[] nodes = read(in.skipBytes(1), CHALLENGE_BYTES);
      LoopbackProof proof =
          new LoopbackProof(
              trust.token(), channel.localAddress(), challenge, channel.remoteAddress(), nodes);
      byte[] given = read(in, PROOF_BYTES);
      in.skipBytes(in.readableBytes()); // whatever follows a proof is not covered by it
      if (MessageDigest.isEqual(given, proof.ofNode())) {
        send(context, proof.ofClient());
        succeed(context);
      } else {
        startTls(context);
      }
    }
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) throws Exception {
    fail(context, new IOException("it closed the connection in the handshake"));
    super.channelInactive(context);
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
    fail(context, failure);
  }

  private void startTls(ChannelHandlerContext context) {
    // The address lets the JDK resume a session, which saves both signatures.
    InetSocketAddress node = (InetSocketAddress) context.channel().remoteAddress();
    SslHandler tls =
        tls(trust.tls().createSSLEngine(node.getAddress().getHostAddress(), node.getPort()), true);
    tls.setHandshakeTimeoutMillis(0);
    tls.handshakeFuture()
        .addListener(done -> {
          if (done.isSuccess()) {
            succeed(context);
          } else {
            fail(context, explain(done.cause()));
          }
        });
    context.pipeline().addFirst(tls);
  }

  private static Throwable explain(Throwable failure) {
    if (failure instanceof NotSslRecordException) {
      return Mismatch.NODE_IS_PLAIN.exception();
    }
    return Mismatch.isOtherToken(failure) ? Mismatch.TOKEN.exception() : failure;
  }

  private void succeed(ChannelHandlerContext context) {
    if (end()) {
      context.pipeline().remove(this);
      context.fireChannelActive();
    }
  }

  private void fail(ChannelHandlerContext context, Throwable failure) {
    if (end()) {
      context.fireExceptionCaught(failure);
      var _ = context.close();
    }
  }

  /** Whether this is the first outcome. */
  private boolean end() {
    if (deadline != null) {
      deadline.cancel(false);
    }
    boolean first = !over;
    over = true;
    return first;
  }
}
