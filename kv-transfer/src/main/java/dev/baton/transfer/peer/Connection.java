package dev.baton.transfer.peer;

import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.channels.ByteChannel;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.time.Duration;

/**
 * A blocking socket, for one thread. Closing the socket ends it, from any thread.
 *
 * @param bytes the socket itself, or TLS on it
 */
public record Connection(SocketChannel socket, ByteChannel bytes) {
  static Connection inClear(SocketChannel socket) {
    return new Connection(socket, socket);
  }

  public boolean isEncrypted() {
    return bytes instanceof TlsChannel;
  }

  /** For each read of the {@link #input}. Zero is none. */
  void setTimeout(Duration timeout) throws IOException {
    socket.socket().setSoTimeout((int) timeout.toMillis());
  }

  /** It takes no more than it is asked for, so anything else may read afterwards. */
  DataInputStream input() throws IOException {
    return new DataInputStream(
        isEncrypted() ? Channels.newInputStream(bytes) : socket.socket().getInputStream());
  }

  DataOutputStream output() {
    return new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(bytes)));
  }
}
