package dev.baton.engine.agent;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An agent's thread and mailbox. Tests and simulations put a queue of their own in its place. */
public final class AgentThread implements Executor, AutoCloseable {
  /** For deadlines only: it has no calendar meaning, and setting the host's clock leaves it be. */
  public static final InstantSource CLOCK = () -> Instant.EPOCH.plusNanos(System.nanoTime());

  /** Far above the few calls each that the requests admitted by an engine can have pending. */
  private static final int MAILBOX_CAPACITY = 1 << 16;

  private static final Duration MAILBOX_WAIT = Duration.ofSeconds(10);

  /** How late an idle agent may notice a deadline. */
  private static final Duration TICK = Duration.ofMillis(100);

  private static final Duration STOP_WAIT = Duration.ofSeconds(3);

  private final BlockingQueue<Runnable> mailbox = new ArrayBlockingQueue<>(MAILBOX_CAPACITY);
  private final String name;
  private @Nullable Thread thread;
  private volatile boolean closed;

  public AgentThread(String name) {
    this.name = name;
  }

  /** Starts the thread. Any exception ends it, since the agent's state can no longer be trusted. */
  public void start(Agent agent, Consumer<Throwable> onFault) {
    thread = Thread.ofPlatform().name(name).daemon().start(() -> run(agent, onFault));
  }

  @Override
  public void execute(Runnable call) {
    try {
      if (!mailbox.offer(call) && !mailbox.offer(call, MAILBOX_WAIT.toNanos(), NANOSECONDS)) {
        throw new RejectedExecutionException("the " + name + " thread is stuck");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new RejectedExecutionException(e);
    }
  }

  @Override
  public void close() {
    closed = true;
    try {
      if (thread != null) {
        thread.join(STOP_WAIT);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void run(Agent agent, Consumer<Throwable> onFault) {
    try {
      while (!closed) {
        for (int calls = mailbox.size(); calls > 0; calls--) {
          mailbox.remove().run();
        }
        if (!agent.work()) {
          Runnable call = mailbox.poll(TICK.toNanos(), NANOSECONDS);
          if (call != null) {
            call.run();
          }
        }
      }
      agent.stop("the node is stopping");
    } catch (Throwable fault) {
      try {
        agent.stop("the " + name + " thread failed: " + fault);
      } finally {
        onFault.accept(fault);
      }
    }
  }
}
