package dev.baton.transfer.peer;

import dev.baton.tls.MutualTls;
import java.io.EOFException;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLEngineResult;
import javax.net.ssl.SSLException;

/**
 * TLS on a blocking socket, for one thread. A read obeys the socket's timeout, and throws at the
 * end of input. It moves many records in one system call, which an {@code SSLSocket} does not, and
 * keeps them on the heap, where the JDK's cipher is fastest.
 */
final class TlsChannel implements ByteChannel {
  /** For bulk bytes, and small enough to stay in the processor's cache. */
  private static final int BATCH_RECORDS = 8;

  private final Socket socket;
  private final SSLEngine engine;
  private final int recordBytes;

  /** Decrypted, and not yet read. */
  private final ByteBuffer plain;

  // Each holds one record until bulk bytes first pass.
  private ByteBuffer incoming;
  private ByteBuffer outgoing;

  /** Shakes hands. */
  TlsChannel(Socket socket, MutualTls tls, boolean client) throws IOException {
    this.socket = socket;
    engine = tls.context().createSSLEngine();
    engine.setUseClientMode(client);
    engine.setSSLParameters(MutualTls.parameters());
    recordBytes = engine.getSession().getPacketBufferSize();
    plain = ByteBuffer.allocate(recordBytes).flip();
    incoming = ByteBuffer.allocate(recordBytes).flip();
    outgoing = ByteBuffer.allocate(recordBytes);
    engine.beginHandshake();
    obeyEngine();
    while (engine.getHandshakeStatus() != SSLEngineResult.HandshakeStatus.NOT_HANDSHAKING) {
      decryptAside();
    }
  }

  @Override
  public int read(ByteBuffer target) throws IOException {
    if (target.remaining() > Pipe.BUFFER_BYTES && incoming.capacity() == recordBytes) {
      incoming = ByteBuffer.allocate(BATCH_RECORDS * recordBytes).put(incoming).flip();
    }
    while (!plain.hasRemaining()) {
      if (target.remaining() < recordBytes) {
        decryptAside();
      } else {
        int bytes = decrypt(target);
        if (bytes > 0) {
          return bytes;
        }
      }
    }
    int bytes = Math.min(plain.remaining(), target.remaining());
    target.put(plain.slice(plain.position(), bytes));
    plain.position(plain.position() + bytes);
    return bytes;
  }

  @Override
  public int write(ByteBuffer source) throws IOException {
    int bytes = source.remaining();
    if (bytes > Pipe.BUFFER_BYTES && outgoing.capacity() == recordBytes) {
      outgoing = ByteBuffer.allocate(BATCH_RECORDS * recordBytes);
    }
    while (source.hasRemaining()) {
      send(source);
    }
    return bytes;
  }

  @Override
  public boolean isOpen() {
    return !socket.isClosed();
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }

  /** Sends one batch. The engine puts its own messages first. */
  private void send(ByteBuffer source) throws IOException {
    outgoing.clear();
    do {
      check(engine.wrap(source, outgoing));
    } while (source.hasRemaining() && outgoing.remaining() >= recordBytes);
    socket.getOutputStream().write(outgoing.array(), 0, outgoing.position());
  }

  private void decryptAside() throws IOException {
    try {
      decrypt(plain.clear());
    } finally {
      plain.flip();
    }
  }

  /** Takes one record, and returns how many bytes of it were for the target. */
  private int decrypt(ByteBuffer target) throws IOException {
    SSLEngineResult result = engine.unwrap(incoming, target);
    while (result.getStatus() == SSLEngineResult.Status.BUFFER_UNDERFLOW) {
      receive();
      result = engine.unwrap(incoming, target);
    }
    check(result);
    obeyEngine();
    return result.bytesProduced();
  }

  private void receive() throws IOException {
    incoming.compact().flip();
    int held = incoming.limit();
    if (held == incoming.capacity()) {
      throw new SSLException("the peer sent a record that is too long");
    }
    int bytes = socket.getInputStream().read(incoming.array(), held, incoming.capacity() - held);
    if (bytes < 0) {
      throw new EOFException("the peer hung up");
    }
    incoming.limit(held + bytes);
  }

  /** It has work in the handshake, and again at each change of keys. */
  private void obeyEngine() throws IOException {
    while (true) {
      switch (engine.getHandshakeStatus()) {
        case NEED_TASK -> engine.getDelegatedTask().run();
        case NEED_WRAP -> send(ByteBuffer.allocate(0));
        default -> {
          return;
        }
      }
    }
  }

  private static void check(SSLEngineResult result) throws SSLException {
    if (result.getStatus() != SSLEngineResult.Status.OK) {
      throw new SSLException("TLS ended with the status " + result.getStatus());
    }
  }
}
