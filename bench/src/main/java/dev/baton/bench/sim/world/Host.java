package dev.baton.bench.sim.world;

import dev.baton.handoff.Cancellable;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;

/**
 * One boot of a process, and its clock. What comes for it waits while it is frozen, and is dropped
 * once it is dead.
 */
public final class Host implements InstantSource {
  private final String id;
  private final Timeline timeline;
  private final Queue<Runnable> backlog = new ArrayDeque<>();
  private final Set<Runnable> mourners = new LinkedHashSet<>();
  private boolean frozen;
  private boolean dead;

  /** How far the thread that is running has got ahead of the timeline, and what it did there. */
  private long aheadNanos;

  private List<Runnable> withheld = new ArrayList<>();

  public Host(String id, Timeline timeline) {
    this.id = id;
    this.timeline = timeline;
  }

  public String id() {
    return id;
  }

  public long nanos() {
    return timeline.nanos() + aheadNanos;
  }

  @Override
  public Instant instant() {
    return Instant.ofEpochSecond(0, nanos());
  }

  public void after(Duration delay, Runnable action) {
    after(delay.toNanos(), action);
  }

  public void after(long delayNanos, Runnable action) {
    timeline.after(delayNanos, () -> run(action));
  }

  /** The calling {@link SimThread} is busy for so long, and what it does next shows only then. */
  public void spend(Duration time) {
    aheadNanos += time.toNanos();
  }

  public void freeze() {
    frozen = true;
  }

  public void thaw() {
    frozen = false;
    while (!backlog.isEmpty() && !dead) {
      backlog.remove().run();
    }
  }

  public void kill() {
    dead = true;
    backlog.clear();
    List<Runnable> all = List.copyOf(mourners);
    mourners.clear();
    all.forEach(Runnable::run);
  }

  public boolean isFrozen() {
    return frozen && !dead;
  }

  public boolean isDead() {
    return dead;
  }

  /** Runs {@code mourner} when the process dies, as its kernel closes its sockets. */
  public Cancellable onDeath(Runnable mourner) {
    mourners.add(mourner);
    return () -> mourners.remove(mourner);
  }

  /** Does something that other threads or processes can see. */
  void emit(Runnable effect) {
    if (aheadNanos == 0) {
      effect.run();
    } else {
      withheld.add(effect);
    }
  }

  /** Lets the time pass that the running thread has spent, shows its effects, and goes on. */
  void catchUp(Runnable then) {
    if (aheadNanos == 0) {
      then.run();
      return;
    }
    List<Runnable> effects = withheld;
    withheld = new ArrayList<>();
    after(
        aheadNanos,
        () -> {
          effects.forEach(Runnable::run);
          then.run();
        });
    aheadNanos = 0;
  }

  private void run(Runnable action) {
    if (isFrozen()) {
      backlog.add(action);
    } else if (!dead) {
      action.run();
    }
  }
}
