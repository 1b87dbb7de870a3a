package dev.baton.bench.sim.world;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;

/** Stands in for an {@link AgentThread}: the same cycle of calls and work, in simulated time. */
public final class SimThread implements Executor {
  private final Host host;
  private final Weather weather;
  private final Queue<Runnable> mailbox = new ArrayDeque<>();
  private BooleanSupplier work = () -> false;
  private boolean awake;
  private boolean halted;

  public SimThread(Host host, Weather weather) {
    this.host = host;
    this.weather = weather;
  }

  /** Starts the cycle. While idle it repeats every {@code tick}, for the agent's deadlines. */
  public void start(BooleanSupplier work, Duration tick) {
    this.work = work;
    tick(tick);
  }

  /** The cycle that is running is its last. */
  public void halt() {
    halted = true;
  }

  @Override
  public void execute(Runnable call) {
    host.emit(() -> {
      mailbox.add(call);
      wake();
    });
  }

  private void tick(Duration interval) {
    wake();
    host.after(interval, () -> tick(interval));
  }

  private void wake() {
    if (!awake && !halted) {
      awake = true;
      host.after(weather.wakeNanos(), this::cycle);
    }
  }

  private void cycle() {
    for (int calls = mailbox.size(); calls > 0; calls--) {
      mailbox.remove().run();
    }
    boolean more = work.getAsBoolean();
    host.catchUp(() -> {
      awake = false;
      if (more || !mailbox.isEmpty()) {
        wake();
      }
    });
  }
}
