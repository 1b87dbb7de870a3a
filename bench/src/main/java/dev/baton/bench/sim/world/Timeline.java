package dev.baton.bench.sim.world;

import java.time.Duration;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.BooleanSupplier;

/** Simulated time. Events run in the order of their times, and equal ones in the order given. */
public final class Timeline {
  private record Event(long nanos, long serial, Runnable action) implements Comparable<Event> {
    @Override
    public int compareTo(Event other) {
      return nanos != other.nanos
          ? Long.compare(nanos, other.nanos)
          : Long.compare(serial, other.serial);
    }
  }

  private final Queue<Event> events = new PriorityQueue<>();
  private long now;
  private long serials;

  public long nanos() {
    return now;
  }

  public void after(long delayNanos, Runnable action) {
    if (delayNanos < 0) {
      throw new IllegalArgumentException("an event cannot lie in the past");
    }
    events.add(new Event(now + delayNanos, serials++, action));
  }

  /** Runs events until {@code done}, and tells whether that came within {@code limit} from now. */
  public boolean runUntil(BooleanSupplier done, Duration limit) {
    long deadline = now + limit.toNanos();
    while (!done.getAsBoolean()) {
      Event next = events.peek();
      if (next == null || next.nanos() > deadline) {
        now = deadline;
        return false;
      }
      events.remove();
      now = next.nanos();
      next.action().run();
    }
    return true;
  }

  public void run(Duration time) {
    runUntil(() -> false, time);
  }
}
