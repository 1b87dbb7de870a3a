package dev.baton.transfer.peer;

import dev.baton.device.DeviceKind;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.Socket;
import java.nio.channels.SocketChannel;
import java.security.MessageDigest;
import java.time.Duration;

/**
 * The first exchange on every connection. The reader sends the magic number and the secret. The
 * owner answers with the magic number, whether the secret is its own and, if so, its greeting.
 */
public final class Handshake {
  /** "BATONKV" and the version of everything that is said on these sockets. */
  private static final long MAGIC = 0x4241544f4e4b5601L;

  private static final Duration TIMEOUT = Duration.ofSeconds(5);

  private Handshake() {}

  /** The reader's side. It connects the channel. */
  public static Greeting call(SocketChannel channel, Card card) throws IOException {
    channel.socket().connect(card.address(), (int) TIMEOUT.toMillis());
    Socket socket = configure(channel);
    DataOutputStream out = output(socket);
    out.writeLong(MAGIC);
    out.write(card.secret());
    out.flush();

    DataInputStream in = new DataInputStream(socket.getInputStream());
    if (in.readLong() != MAGIC) {
      throw new IOException("what listens there is not this version of Baton");
    }
    if (!in.readBoolean()) {
      throw new IOException(
          "it refused the card, which is from another process or an earlier boot");
    }
    DeviceKind kind = DeviceKind.valueOf(in.readUTF());
    long bytes = in.readLong();
    Offer offer =
        in.readBoolean()
            ? new Offer.Ucx(readBytes(in), readBytes(in), in.readLong())
            : new Offer.None(in.readUTF());
    return new Greeting(kind, bytes, offer);
  }

  /** The owner's side. It returns whether the caller may read. */
  static boolean answer(SocketChannel channel, Card card, Greeting greeting) throws IOException {
    Socket socket = configure(channel);
    DataInputStream in = new DataInputStream(socket.getInputStream());
    long magic = in.readLong();
    byte[] secret = in.readNBytes(Card.SECRET_BYTES);
    boolean admitted = magic == MAGIC && MessageDigest.isEqual(secret, card.secret());

    DataOutputStream out = output(socket);
    out.writeLong(MAGIC);
    out.writeBoolean(admitted);
    if (admitted) {
      write(out, greeting);
    }
    out.flush();
    return admitted;
  }

  private static void write(DataOutputStream out, Greeting greeting) throws IOException {
    out.writeUTF(greeting.kind().name());
    out.writeLong(greeting.bytes());
    out.writeBoolean(greeting.offer() instanceof Offer.Ucx);
    switch (greeting.offer()) {
      case Offer.Ucx ucx -> {
        writeBytes(out, ucx.worker());
        writeBytes(out, ucx.key());
        out.writeLong(ucx.base());
      }
      case Offer.None none -> out.writeUTF(none.reason());
    }
  }

  private static void writeBytes(DataOutputStream out, byte[] bytes) throws IOException {
    out.writeShort(bytes.length);
    out.write(bytes);
  }

  private static byte[] readBytes(DataInputStream in) throws IOException {
    byte[] bytes = new byte[in.readUnsignedShort()];
    in.readFully(bytes);
    return bytes;
  }

  /** The timeout binds the socket's streams, and not the channel's own reads that follow. */
  private static Socket configure(SocketChannel channel) throws IOException {
    Socket socket = channel.socket();
    socket.setSoTimeout((int) TIMEOUT.toMillis());
    socket.setTcpNoDelay(true);
    socket.setKeepAlive(true);
    return socket;
  }

  private static DataOutputStream output(Socket socket) throws IOException {
    return new DataOutputStream(new BufferedOutputStream(socket.getOutputStream()));
  }
}
