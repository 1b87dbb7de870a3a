package dev.baton.transfer;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.baton.transfer.peer.Card;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** The network between a reader and an owner: it records all, and can damage one byte. */
final class Wiretap implements AutoCloseable {
  private final ServerSocket server = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
  private final List<ByteArrayOutputStream> streams = new CopyOnWriteArrayList<>();
  private final Card owner;

  /** The low bit of this byte is flipped in all that the owner sends on a connection. */
  volatile long damagedOffset = -1;

  Wiretap(String ownersCard) throws IOException {
    owner = Card.parse(ownersCard);
    Thread.ofVirtual().start(this::accept);
  }

  /** It leads through here. */
  String card() {
    return new Card((InetSocketAddress) server.getLocalSocketAddress(), owner.secret()).text();
  }

  boolean hasSeen(byte[] bytes) {
    return streams.stream()
        .anyMatch(seen -> seen.toString(ISO_8859_1).contains(new String(bytes, ISO_8859_1)));
  }

  /** All that the reader has said on its first connection. */
  byte[] firstCall() {
    return streams.getFirst().toByteArray();
  }

  @Override
  public void close() throws IOException {
    server.close();
  }

  private void accept() {
    try {
      while (true) {
        Socket near = server.accept();
        Socket far = new Socket(owner.address().getAddress(), owner.address().getPort());
        relay(near, far, -1);
        relay(far, near, damagedOffset);
      }
    } catch (IOException closed) {
      // The test is over.
    }
  }

  private void relay(Socket from, Socket to, long damaged) throws IOException {
    ByteArrayOutputStream seen = new ByteArrayOutputStream();
    streams.add(seen);
    to.setTcpNoDelay(true);
    Thread.ofVirtual()
        .start(() -> {
          byte[] chunk = new byte[64 << 10];
          try (from;
              to) {
            for (int bytes; (bytes = from.getInputStream().read(chunk)) > 0; ) {
              long index = damaged - seen.size();
              seen.write(chunk, 0, bytes);
              if (index >= 0 && index < bytes) {
                chunk[(int) index] ^= 1;
              }
              to.getOutputStream().write(chunk, 0, bytes);
            }
          } catch (IOException ended) {
            // Both ends see that as a hang-up.
          }
        });
  }
}
