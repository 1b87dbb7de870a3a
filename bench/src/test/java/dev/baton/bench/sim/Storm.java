package dev.baton.bench.sim;

import dev.baton.bench.sim.world.Host;
import dev.baton.bench.sim.world.Weather;
import java.time.Duration;
import java.util.random.RandomGenerator;

/** The scenario's mishaps to messages and reads, until it is calmed. */
final class Storm implements Weather {
  private static final long MILLISECOND = 1_000_000;

  private final Scenario scenario;
  private final RandomGenerator random;
  private final Journal journal;
  private boolean raging;

  Storm(Scenario scenario, RandomGenerator random, Journal journal) {
    this.scenario = scenario;
    this.random = random;
    this.journal = journal;
  }

  void rage() {
    raging = true;
  }

  boolean isRaging() {
    return raging;
  }

  void calm() {
    raging = false;
  }

  @Override
  public long messageNanos(Host from, Host to) {
    return strikes(Mishap.DELAY, 50, from, to)
        ? random.nextLong(2000 * MILLISECOND)
        : random.nextLong(MILLISECOND / 20, 2 * MILLISECOND);
  }

  @Override
  public Fate fate(Host from, Host to) {
    if (strikes(Mishap.LOSS, 100, from, to)) {
      return Fate.LOST;
    }
    return strikes(Mishap.DUPLICATE, 50, from, to) ? Fate.DOUBLED : Fate.ARRIVES;
  }

  /** No harm: threads race like this on any host. */
  @Override
  public long wakeNanos() {
    return raging
        ? random.nextLong(random.nextInt(20) == 0 ? 20 * MILLISECOND : MILLISECOND / 10)
        : 0;
  }

  @Override
  public long readDelayNanos(Host reader, Host owner) {
    if (strikes(Mishap.HUNG_READ, 30, reader, owner)) {
      return Duration.ofHours(1).toNanos();
    }
    return strikes(Mishap.LATE_READ, 4, reader, owner) ? random.nextLong(2500 * MILLISECOND) : 0;
  }

  @Override
  public boolean breaksRead(Host reader, Host owner) {
    return strikes(Mishap.BROKEN_READ, 15, reader, owner);
  }

  boolean hangsPass(Host host) {
    return strikes(Mishap.HUNG_PASS, 300, host);
  }

  private boolean strikes(Mishap mishap, int oneIn, Host... hosts) {
    boolean strikes = raging && scenario.has(mishap) && random.nextInt(oneIn) == 0;
    if (strikes) {
      journal.harm(mishap, hosts);
    }
    return strikes;
  }
}
