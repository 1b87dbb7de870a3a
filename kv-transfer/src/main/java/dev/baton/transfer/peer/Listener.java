package dev.baton.transfer.peer;

import dev.baton.transfer.Encryption;
import dev.baton.transfer.Fault;
import dev.baton.transfer.TransferException;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;

/** Accepts readers, and hands those who know the secret to a service. */
public final class Listener implements AutoCloseable {
  /** Serves one admitted reader until it hangs up. */
  public interface Service {
    void serve(Pipe pipe) throws IOException;
  }

  /** A link may have one for its lifeline, one for the ring and one for checksums. */
  private static final int MAX_CONNECTIONS = 3 * Connections.MAX_LINKS + Strangers.MAX;

  /** Keeps a lasting failure, such as having no file descriptor left, from spinning. */
  private static final Duration ACCEPT_PAUSE = Duration.ofMillis(100);

  private static final System.Logger LOG = System.getLogger(Listener.class.getName());

  private final Connections readers = new Connections("transfer-serve", MAX_CONNECTIONS);
  private final Strangers strangers = new Strangers();
  private final ServerSocketChannel server;
  private final Card card;
  private final Handshake handshake;
  private final Greeting greeting;
  private final Map<Purpose, Service> services;

  /** Each completes when that session's lifeline ends. */
  private final Map<Long, CompletableFuture<Void>> sessions = new ConcurrentHashMap<>();

  private final Thread acceptor;

  /** Port 0 takes any that is free. */
  public Listener(
      InetSocketAddress address,
      Encryption encryption,
      Greeting greeting,
      Map<Purpose, Service> services) {
    this.greeting = greeting;
    this.services = services;
    server = bind(address);
    card = Card.draw(new InetSocketAddress(address.getAddress(), server.socket().getLocalPort()));
    handshake = new Handshake(card, encryption);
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

  private static ServerSocketChannel bind(InetSocketAddress address) {
    ServerSocketChannel server = null;
    try {
      server = ServerSocketChannel.open();
      return server.bind(address, MAX_CONNECTIONS);
    } catch (IOException e) {
      if (server != null) {
        Connections.hangUp(server);
      }
      throw new TransferException(
          Fault.REFUSED,
          "cannot listen for KV transfers on %s, port %s: %s"
              .formatted(address.getHostString(), address.getPort(), e.getMessage()),
          e);
    }
  }

  private void accept() {
    while (server.isOpen()) {
      try {
        SocketChannel channel = server.accept();
        Runnable welcome = strangers.add(channel);
        readers.start(channel, () -> serve(channel, welcome));
      } catch (IOException | TransferException e) {
        if (server.isOpen()) {
          LOG.log(Level.WARNING, "Could not accept a reader: " + e.getMessage());
          LockSupport.parkNanos(ACCEPT_PAUSE.toNanos());
        }
      }
    }
  }

  private void serve(SocketChannel channel, Runnable welcome) {
    try {
      Connection connection = handshake.accept(channel, welcome);
      Handshake.Call call = Handshake.hear(connection);
      if (call.purpose() == Purpose.LIFELINE) {
        keepSession(connection, call.session());
      } else {
        joinSession(connection, call);
      }
    } catch (IOException e) {
      LOG.log(Level.DEBUG, "A reader's connection ended", e);
    } catch (RuntimeException e) {
      LOG.log(Level.ERROR, "Could not serve a reader", e);
    } finally {
      welcome.run(); // one that has left needs no place among the strangers
    }
  }

  private void keepSession(Connection lifeline, long id) throws IOException {
    CompletableFuture<Void> end = new CompletableFuture<>();
    sessions.put(id, end);
    try {
      Handshake.answer(lifeline, true);
      DataOutputStream out = lifeline.output();
      greeting.write(out);
      out.flush();
      TransferException cause =
          Heartbeats.exchange(
              lifeline, String.valueOf(lifeline.socket().getRemoteAddress()), () -> {});
      LOG.log(
          cause.fault() == Fault.PEER_FROZEN ? Level.WARNING : Level.DEBUG,
          "A reader is dropped: " + cause.getMessage());
    } finally {
      sessions.remove(id);
      end.complete(null);
    }
  }

  private void joinSession(Connection connection, Handshake.Call call) throws IOException {
    CompletableFuture<Void> end = sessions.get(call.session());
    Handshake.answer(connection, end != null);
    if (end != null) {
      var _ = end.thenRun(() -> Connections.hangUp(connection.socket()));
      Objects.requireNonNull(services.get(call.purpose()))
          .serve(Pipe.open(connection, call.purpose()));
    }
  }
}
