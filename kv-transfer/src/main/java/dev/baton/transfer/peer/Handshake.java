package dev.baton.transfer.peer;

import dev.baton.tls.MutualTls;
import dev.baton.transfer.Encryption;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The start of every connection to one card. The ends pass a {@link Challenge}, and begin TLS with
 * the card's secret if either demands it. Then the reader names its session and the purpose, and
 * the owner says whether it admits it. Thread-safe.
 */
final class Handshake {
  record Call(long session, Purpose purpose) {}

  /** To connect, and for the challenge. */
  static final Duration TIMEOUT = Duration.ofSeconds(5);

  /** For each step after it, since a JVM's first use of TLS is slow. */
  private static final Duration PROVEN_TIMEOUT = Duration.ofSeconds(15);

  private final Card card;
  private final Encryption encryption;
  private @Nullable MutualTls tls;

  Handshake(Card card, Encryption encryption) {
    this.card = card;
    this.encryption = encryption;
  }

  /** The reader's side. It connects the socket. */
  Connection call(SocketChannel socket, Call call) throws IOException {
    Challenge challenge = new Challenge(card.secret());
    socket.socket().connect(card.address(), (int) TIMEOUT.toMillis());
    boolean encrypt = challenge.asReader(begin(socket), demandsTls(socket));
    Connection connection = proven(socket, encrypt, true);
    DataOutputStream out = connection.output();
    out.writeLong(call.session());
    out.writeUTF(call.purpose().name());
    out.flush();
    if (!connection.input().readBoolean()) {
      throw new IOException("it has ended this link's session");
    }
    return connection;
  }

  /** The owner's side. It throws unless the caller knows the secret. Next comes {@link #hear}. */
  Connection accept(SocketChannel socket, Runnable onProof) throws IOException {
    boolean encrypt = new Challenge(card.secret()).asOwner(begin(socket), demandsTls(socket));
    onProof.run();
    return proven(socket, encrypt, false);
  }

  /** Next comes {@link #answer}. */
  static Call hear(Connection connection) throws IOException {
    DataInputStream in = connection.input();
    return new Call(in.readLong(), constant(Purpose.class, in.readUTF()));
  }

  static void answer(Connection connection, boolean admitted) throws IOException {
    DataOutputStream out = connection.output();
    out.writeBoolean(admitted);
    out.flush();
  }

  static <E extends Enum<E>> E constant(Class<E> type, String name) throws ProtocolException {
    try {
      return Enum.valueOf(type, name);
    } catch (IllegalArgumentException e) {
      throw new ProtocolException("the peer named an unknown " + type.getSimpleName());
    }
  }

  private boolean demandsTls(SocketChannel socket) {
    return encryption.appliesTo(socket.socket().getLocalAddress())
        || encryption.appliesTo(socket.socket().getInetAddress());
  }

  private static Connection begin(SocketChannel socket) throws IOException {
    socket.socket().setTcpNoDelay(true);
    Connection clear = Connection.inClear(socket);
    clear.setTimeout(TIMEOUT);
    return clear;
  }

  private Connection proven(SocketChannel socket, boolean encrypt, boolean client)
      throws IOException {
    Connection clear = Connection.inClear(socket);
    clear.setTimeout(PROVEN_TIMEOUT);
    return encrypt ? new Connection(socket, new TlsChannel(socket.socket(), tls(), client)) : clear;
  }

  private synchronized MutualTls tls() {
    if (tls == null) {
      tls = MutualTls.of(card.secret());
    }
    return tls;
  }
}
