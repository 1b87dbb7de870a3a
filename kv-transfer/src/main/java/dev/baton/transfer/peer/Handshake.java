package dev.baton.transfer.peer;

import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.ProtocolException;
import java.net.Socket;
import java.nio.channels.SocketChannel;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.Optional;

/**
 * The first exchange on every connection. The reader sends the magic number, the secret, its
 * session's id and the purpose. The owner answers with the magic number and whether it admits it.
 */
final class Handshake {
  record Call(long session, Purpose purpose) {}

  /** "BATONKV" and the version of everything that is said on these sockets. */
  private static final long MAGIC = 0x4241544f4e4b5602L;

  private static final Duration TIMEOUT = Duration.ofSeconds(5);

  private Handshake() {}

  /** The reader's side. It connects the channel. */
  static void call(SocketChannel channel, Card card, Call call) throws IOException {
    channel.socket().connect(card.address(), (int) TIMEOUT.toMillis());
    configure(channel.socket());
    DataOutputStream out = output(channel);
    out.writeLong(MAGIC);
    out.write(card.secret());
    out.writeLong(call.session());
    out.writeUTF(call.purpose().name());
    out.flush();

    DataInputStream in = input(channel);
    if (in.readLong() != MAGIC) {
      throw new IOException("what listens there is not this version of Baton");
    }
    if (!in.readBoolean()) {
      throw new IOException(
          "it refused the card, which is from another process or an earlier boot");
    }
  }

  /** The owner's side. Empty unless the caller knows the secret. Either way, {@link #answer}. */
  static Optional<Call> hear(SocketChannel channel, Card card) throws IOException {
    configure(channel.socket());
    DataInputStream in = input(channel);
    if (in.readLong() != MAGIC) {
      return Optional.empty();
    }
    byte[] secret = in.readNBytes(Card.SECRET_BYTES);
    long session = in.readLong();
    String purpose = in.readUTF();
    return MessageDigest.isEqual(secret, card.secret())
        ? Optional.of(new Call(session, constant(Purpose.class, purpose)))
        : Optional.empty();
  }

  static void answer(SocketChannel channel, boolean admitted) throws IOException {
    DataOutputStream out = output(channel);
    out.writeLong(MAGIC);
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

  /** It reads no further than it is asked to, so the channel can be used afterwards. */
  static DataInputStream input(SocketChannel channel) throws IOException {
    return new DataInputStream(channel.socket().getInputStream());
  }

  static DataOutputStream output(SocketChannel channel) throws IOException {
    return new DataOutputStream(new BufferedOutputStream(channel.socket().getOutputStream()));
  }

  /** The timeout binds the socket's streams, and not the channel's own reads that follow. */
  private static void configure(Socket socket) throws IOException {
    socket.setSoTimeout((int) TIMEOUT.toMillis());
    socket.setTcpNoDelay(true);
  }
}
