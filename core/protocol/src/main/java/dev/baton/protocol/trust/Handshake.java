package dev.baton.protocol.trust;

import dev.baton.tls.MutualTls;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.handler.ssl.SslHandler;
import java.time.Duration;
import javax.net.ssl.SSLEngine;

/** What both ends of a connection do before its first request. Then it leaves the pipeline. */
abstract sealed class Handshake extends ByteToMessageDecoder
    permits ClientHandshake, ServerHandshake {
  /** Or connections would pile up: a stranger's at a node, and a client's at a frozen node. */
  static final Duration DEADLINE = Duration.ofSeconds(30);

  final Trust trust;

  Handshake(Trust trust) {
    this.trust = trust;
  }

  static SslHandler tls(SSLEngine engine, boolean isClient) {
    engine.setUseClientMode(isClient);
    engine.setSSLParameters(MutualTls.parameters());
    return new SslHandler(engine);
  }

  /** One message of the {@link LoopbackProof}. */
  static void send(ChannelHandlerContext context, byte[]... parts) {
    ByteBuf message = context.alloc().ioBuffer().writeByte(LoopbackProof.MARK);
    for (byte[] part : parts) {
      message.writeBytes(part);
    }
    var _ = context.writeAndFlush(message);
  }

  static byte[] read(ByteBuf in, int length) {
    byte[] bytes = new byte[length];
    in.readBytes(bytes);
    return bytes;
  }
}
