package dev.baton.bench.sim.world;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.BooleanSupplier;

/** Simulated time. Events run in the order of their times, and equal ones in the order given. */
public final class Timeline {
  /** Actions of one time that were given in a row, such as the tokens of a step. */
  private static final class Burst implements Comparable<Burst> {
    final long nanos;
    final long serial;
    final Queue<Runnable> actions = new ArrayDeque<>(1);

    Burst(long nanos, long serial) {
      this.nanos = nanos;
      this.serial = serial;
    }

    @Override
    public int compareTo(Burst other) {
      return nanos != other.nanos
          ? Long.compare(nanos, other.nanos)
          : Long.compare(serial, other.serial);
    }
  }

  /** None of them is empty. */
  private final Queue<Burst> bursts = new PriorityQueue<>();

  private Burst latest = new Burst(0, 0);
  private long now;

  public long nanos() {
    return now;
  }

  public void after(long delayNanos, Runnable action) {
    if (delayNanos < 0) {
      throw new IllegalArgumentException("an event cannot lie in the past");
    }
    if (latest.nanos != now + delayNanos || latest.actions.isEmpty()) {
      latest = new Burst(now + delayNanos, latest.serial + 1);
      bursts.add(latest);
    }
    latest.actions.add(action);
  }

  /** Runs events until {@code done}, and tells whether that came within {@code limit} from now. */
  public boolean runUntil(BooleanSupplier done, Duration limit) {
    long deadline = now + limit.toNanos();
    while (!done.getAsBoolean()) {
      Burst next = bursts.peek();
      if (next == null || next.nanos > deadline) {
        now = deadline;
        return false;
      }
      Runnable action = next.actions.remove();
      if (next.actions.isEmpty()) {
        bursts.remove();
      }
      now = next.nanos;
      action.run();
    }
    return true;
  }

  public void run(Duration time) {
    runUntil(() -> false, time);
  }
}
