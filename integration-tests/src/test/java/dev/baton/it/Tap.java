package dev.baton.it;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.awaitility.Awaitility.await;

import dev.baton.protocol.Wire;
import dev.baton.protocol.lease.LeaseRoutes;
import dev.baton.protocol.trust.Encryption;
import dev.baton.protocol.trust.SocketProof;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Passes connections on to a node, and can hold its streams back at a chosen event. The tiny models
 * are so fast that a test could not otherwise choose where a fault lands.
 */
final class Tap implements AutoCloseable {
  /** Stops each stream before one of its events, until it is closed. */
  static final class Hold implements AutoCloseable {
    private final String marker;
    private final int passed;
    private final AtomicInteger caught = new AtomicInteger();
    private final CompletableFuture<Void> released = new CompletableFuture<>();

    private Hold(String type, int passed) {
      this.marker = "\"type\":\"" + type + "\"";
      this.passed = passed;
    }

    int streams() {
      return caught.get();
    }

    void awaitStreams(int count) {
      await()
          .pollInterval(Duration.ofMillis(10))
          .atMost(Cluster.PATIENCE)
          .until(() -> streams() >= count);
    }

    @Override
    public void close() {
      released.complete(null);
    }
  }

  final URI url = NodeProcess.freeUrl();
  private final URI node;
  private final Encryption atNode;
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  private ServerSocket listener;
  private volatile Hold hold;

  Tap(URI node) throws IOException {
    this(node, Encryption.ON);
  }

  /** With encryption off at the node, the tap proves the token in its place. */
  Tap(URI node, Encryption atNode) throws IOException {
    this.node = node;
    this.atNode = atNode;
    open();
  }

  /** Of the orders that come from now on, only so many events of this type get through. */
  Hold holdAfter(int passed, String type) {
    hold = new Hold(type, passed);
    return hold;
  }

  /** Listens again, if it has been closed. */
  void open() throws IOException {
    if (listener != null && !listener.isClosed()) {
      return;
    }
    ServerSocket server = new ServerSocket(url.getPort(), 256, InetAddress.getLoopbackAddress());
    listener = server;
    Thread.startVirtualThread(() -> {
      try (server) {
        while (true) {
          Socket client = server.accept();
          Thread.startVirtualThread(new Connection(client));
        }
      } catch (IOException _) {
        // closed
      }
    });
  }

  /** Like a dead node, it cuts its connections and refuses new ones. What it held is lost. */
  @Override
  public void close() throws IOException {
    hold = null;
    listener.close();
    for (Socket socket : sockets) {
      socket.close();
    }
  }

  /** Either end's close closes the other, even while a stream is held. */
  private final class Connection implements Runnable {
    private final Socket client;
    private final AtomicInteger seen = new AtomicInteger();
    private volatile Hold current;

    Connection(Socket client) {
      this.client = client;
    }

    @Override
    public void run() {
      sockets.add(client);
      try (client;
          Socket server = new Socket(node.getHost(), node.getPort())) {
        client.setTcpNoDelay(true);
        server.setTcpNoDelay(true);
        if (atNode == Encryption.ON) {
          SocketProof.asClient(server, Installation.TRUST);
        }
        SocketProof.asNode(client, Installation.TRUST);
        Thread.startVirtualThread(() -> passAnswers(server));
        for (String text = read(client); text != null; text = read(client)) {
          if (text.matches("(?s)(GET|POST) /.*")) {
            boolean order =
                text.startsWith("POST " + Wire.GENERATE)
                    || text.startsWith("POST " + LeaseRoutes.LEND);
            current = order ? hold : null;
            seen.set(0);
          }
          write(server, text);
        }
      } catch (IOException _) {
        // an end has gone
      } finally {
        sockets.remove(client);
      }
    }

    private void passAnswers(Socket server) {
      try (client) {
        String unsent = "";
        for (String text = read(server); text != null; text = read(server)) {
          Hold hold = current;
          if (hold == null) {
            write(client, text);
          } else {
            unsent = passLines(hold, unsent + text);
          }
        }
      } catch (IOException _) {
        // an end has gone
      }
    }

    /** Returns the start of a line that is not whole yet. */
    private String passLines(Hold hold, String text) throws IOException {
      int start = 0;
      for (int end; (end = text.indexOf('\n', start) + 1) > 0; start = end) {
        String line = text.substring(start, end);
        if (line.contains(hold.marker) && seen.getAndIncrement() == hold.passed) {
          hold.caught.incrementAndGet();
          hold.released.join();
        }
        write(client, line);
      }
      return text.substring(start);
    }
  }

  private static String read(Socket from) throws IOException {
    byte[] buffer = new byte[16_384];
    int length = from.getInputStream().read(buffer);
    return length < 0 ? null : new String(buffer, 0, length, ISO_8859_1);
  }

  private static void write(Socket to, String text) throws IOException {
    to.getOutputStream().write(text.getBytes(ISO_8859_1));
  }
}
