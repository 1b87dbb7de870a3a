package dev.baton.transfer.peer;

import dev.baton.transfer.Encryption;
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
  private final long id = new SecureRandom().nextLong();
  private final Handshake handshake;
  private final Connection lifeline;
  private final Greeting greeting;
  private final List<Thread> threads = new ArrayList<>();

  /** Connects the socket as the lifeline, on which {@link Heartbeats} must follow at once. */
  public Session(SocketChannel socket, Card card, Encryption encryption) throws IOException {
    this.card = card;
    handshake = new Handshake(card, encryption);
    lifeline = handshake.call(socket, new Handshake.Call(id, Purpose.LIFELINE));
    greeting = Greeting.read(lifeline.input());
  }

  public Connection lifeline() {
    return lifeline;
  }

  public Greeting greeting() {
    return greeting;
  }

  public Pipe dial(Purpose purpose) {
    SocketChannel channel = Connections.newChannel();
    try {
      return Pipe.open(handshake.call(channel, new Handshake.Call(id, purpose)), purpose);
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
