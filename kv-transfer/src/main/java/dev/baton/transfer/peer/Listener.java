package dev.baton.transfer.peer;

import dev.baton.transfer.TransferException;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** Accepts readers, and hands those who know the secret to a service. */
public final class Listener implements AutoCloseable {
  /** Serves one admitted reader until it hangs up. */
  public interface Service {
    void serve(SocketChannel channel) throws IOException;
  }

  /** A staged link has two: its lifeline and one for bytes. */
  private static final int MAX_CONNECTIONS = 2 * Connections.MAX_LINKS;

  /** Keeps a lasting failure, such as having no file descriptor left, from spinning. */
  private static final Duration ACCEPT_PAUSE = Duration.ofMillis(100);

  private static final System.Logger LOG = System.getLogger(Listener.class.getName());

  private final Connections readers = new Connections("transfer-serve", MAX_CONNECTIONS);
  private final ServerSocketChannel server;
  private final Card card;
  private final Greeting greeting;
  private final Service service;
  private final Thread acceptor;

  /** Listens on a free port of the address. */
  public Listener(InetAddress address, Greeting greeting, Service service) {
    this.greeting = greeting;
    this.service = service;
    server = bind(address);
    card = Card.draw(new InetSocketAddress(address, server.socket().getLocalPort()));
    acceptor = Thread.ofPlatform().name("transfer-accept").daemon().start(this::accept);
  }

  public Card card() {
    return card;
  }

  @Override
  public void close() {
    Connections.hangUp(server);
    Connections.awaitEnd(acceptor);
    readers.close();
  }

  private static ServerSocketChannel bind(InetAddress address) {
    ServerSocketChannel server = null;
    try {
      server = ServerSocketChannel.open();
      return server.bind(new InetSocketAddress(address, 0), MAX_CONNECTIONS);
    } catch (IOException e) {
      if (server != null) {
        Connections.hangUp(server);
      }
      throw new TransferException(
          "cannot listen on " + address.getHostAddress() + ": " + e.getMessage(), e);
    }
  }

  private void accept() {
    while (server.isOpen()) {
      try {
        SocketChannel channel = server.accept();
        readers.start(channel, () -> serve(channel));
      } catch (IOException | TransferException e) {
        if (server.isOpen()) {
          LOG.log(Level.WARNING, "Could not accept a reader: " + e.getMessage());
          LockSupport.parkNanos(ACCEPT_PAUSE.toNanos());
        }
      }
    }
  }

  private void serve(SocketChannel channel) {
    try {
      if (Handshake.answer(channel, card, greeting)) {
        service.serve(channel);
      }
    } catch (IOException e) {
      LOG.log(Level.DEBUG, "A reader's connection ended", e);
    } catch (RuntimeException e) {
      LOG.log(Level.ERROR, "Could not serve a reader", e);
    }
  }
}
