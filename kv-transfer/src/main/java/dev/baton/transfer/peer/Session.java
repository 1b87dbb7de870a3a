package dev.baton.transfer.peer;

import dev.baton.transfer.Fault;
import dev.baton.transfer.TransferException;
import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;

/**
 * A reader's acquaintance with one owner: its greeting, more connections to it, and their threads.
 */
public final class Session {
  private final Card card;
  private final long id;
  private final Greeting greeting;
  private final List<Thread> threads = new ArrayList<>();

  private Session(Card card, long id, Greeting greeting) {
    this.card = card;
    this.id = id;
    this.greeting = greeting;
  }

  /** Connects the lifeline, on which {@link Heartbeats} must follow at once. */
  public static Session begin(SocketChannel lifeline, Card card) throws IOException {
    long id = new SecureRandom().nextLong();
    Handshake.call(lifeline, card, new Handshake.Call(id, Purpose.LIFELINE));
    return new Session(card, id, Greeting.read(Handshake.input(lifeline)));
  }

  public Greeting greeting() {
    return greeting;
  }

  public Pipe dial(Purpose purpose) {
    SocketChannel channel = Connections.newChannel();
    try {
      Handshake.call(channel, card, new Handshake.Call(id, purpose));
      return new Pipe(channel);
    } catch (IOException e) {
      Connections.hangUp(channel);
      throw new TransferException(Fault.PATH_FAILED, "a second connection failed: " + e, e);
    }
  }

  /** A platform thread, because a GPU's context belongs to one. It must end when the link does. */
  public synchronized void start(String name, Runnable work) {
    threads.removeIf(thread -> !thread.isAlive());
    threads.add(Thread.ofPlatform().name(name).daemon().start(work));
  }

  /** It has no deadline: whoever closes the transfer must see that a thread is still at work. */
  public synchronized void awaitThreads() {
    try {
      for (Thread thread : threads) {
        thread.join();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public String toString() {
    return card.toString();
  }
}
