package dev.baton.transfer.peer;

import dev.baton.transfer.Fault;
import dev.baton.transfer.TransferException;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.channels.Channel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/**
 * A bounded set of sockets, each with a thread that blocks on it. They are platform threads because
 * a GPU's context belongs to one. Closing a socket is what ends its thread.
 */
public final class Connections implements AutoCloseable {
  /** More peers than one node has use for. */
  public static final int MAX_LINKS = 1024;

  private static final Duration STOP_TIMEOUT = Duration.ofSeconds(30);
  private static final System.Logger LOG = System.getLogger(Connections.class.getName());

  private final String name;
  private final int limit;
  private final Map<SocketChannel, Thread> threads = new HashMap<>();
  private boolean closed;

  public Connections(String name, int limit) {
    this.name = name;
    this.limit = limit;
  }

  /** An unconnected socket. */
  public static SocketChannel newChannel() {
    try {
      return SocketChannel.open();
    } catch (IOException e) {
      throw new TransferException(Fault.REFUSED, "cannot open a socket: " + e.getMessage(), e);
    }
  }

  /**
   * Takes the channel over, and closes it when the work ends or is refused.
   *
   * @throws TransferException if this set is full or closed
   */
  public synchronized void start(SocketChannel channel, Runnable work) {
    if (closed || threads.size() >= limit) {
      hangUp(channel);
      throw new TransferException(
          Fault.REFUSED,
          closed ? "the transfer is closed" : "there are already " + limit + " connections");
    }
    threads.put(channel, Thread.ofPlatform().name(name).daemon().start(() -> run(channel, work)));
  }

  private void run(SocketChannel channel, Runnable work) {
    try {
      work.run();
    } finally {
      hangUp(channel);
      synchronized (this) {
        threads.remove(channel);
      }
    }
  }

  /** Closes every socket and waits for the threads. */
  @Override
  public void close() {
    Map<SocketChannel, Thread> open;
    synchronized (this) {
      closed = true;
      open = Map.copyOf(threads);
    }
    open.keySet().forEach(Connections::hangUp);
    open.values().forEach(Connections::awaitEnd);
  }

  public static void hangUp(Channel channel) {
    try {
      channel.close();
    } catch (IOException e) {
      LOG.log(Level.DEBUG, "A socket did not close cleanly", e);
    }
  }

  /**
   * Waits through interrupts, since the caller frees the memory next.
   *
   * @throws TransferException if the thread is stuck, and so may still touch the memory
   */
  public static void awaitEnd(Thread thread) {
    long deadline = System.nanoTime() + STOP_TIMEOUT.toNanos();
    boolean interrupted = false;
    while (thread.isAlive() && deadline - System.nanoTime() > 0) {
      try {
        thread.join(Duration.ofNanos(deadline - System.nanoTime()));
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
    if (thread.isAlive()) {
      throw new TransferException(Fault.REFUSED, thread.getName() + " did not stop");
    }
  }
}
